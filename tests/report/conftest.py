import pytest
from support import variant

HOSTILE = (
    "<img src=x onerror=alert(1)></pre><script>alert(1)</script> ]]> &amp; {{ 7*7 }} "
    "**bold** [link](http://example.invalid) @team\n```\n# head\n::error::x \x1b[31m\x1b]0;t\x07"
    "\x00\x9b\u202e\ufffe\ud800 " + "\u6f22" * 60
)


@pytest.fixture
def hostile_engine(folder):
    """Its name, its error, its bid and its last words are all markup. It dies on the last board."""
    body = """
        if board == "...": print(TEXT.encode(errors="replace").decode()); os._exit(1)
        if mine == 1: raise ValueError(TEXT)
        if mine == 2: bid = TEXT
    """
    return variant(body, top=f"import os\nNAME = TEXT = {HOSTILE!a}")
