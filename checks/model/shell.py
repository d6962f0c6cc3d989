"""Commands as people type them: split into words, and quoted to be pasted."""

import re
import shlex

from . import system
from .text import one_line

# Most words can be spelt so that sh, PowerShell and cmd all read them alike.
_SAFE_BARE = re.compile(r"[\w+=:./-]+", re.ASCII)
_UNSAFE_IN_QUOTES = re.compile(
    r'[$%!`"\u201c-\u201e]|\\\\|\\$'
)  # PowerShell takes curly quotes too
# On Windows a backslash is part of a path, and so is an apostrophe within a word.
_WINDOWS_WORD = re.compile(r"""'(.*?)'(?!\S)|((?!')(?:"[^"]*"|[^\s"])+)|(\S)""", re.DOTALL)


def words_of(command: str) -> list[str]:
    """Raises ValueError if a quote is left open."""
    if not system.IS_WINDOWS:
        return shlex.split(command)
    words = _WINDOWS_WORD.findall(command)
    if any(open_quote for _, _, open_quote in words):
        raise ValueError("No closing quotation")
    return [in_single or other.replace('"', "") for in_single, other, _ in words]


def without_double_quotes(command: str) -> str:
    """The same words, where that can be: Windows PowerShell drops double quotes within a word."""
    if not system.IS_WINDOWS or '"' not in command:
        return command
    words = words_of(command)
    if any(re.search(r"'\s", word) for word in words):
        return command
    return " ".join(word if _SAFE_BARE.fullmatch(word) else f"'{word}'" for word in words)


def quoted(word: str) -> str:
    """For every shell if that can be, and otherwise for those of this system."""
    if _SAFE_BARE.fullmatch(word):
        return word
    prints = one_line(word, len(word)) == word
    if prints and not _UNSAFE_IN_QUOTES.search(word):
        return f'"{word}"'
    if system.IS_WINDOWS:
        return _for_windows(one_line(word, len(word)))
    return shlex.quote(word) if prints else _as_bytes(word)


def _for_windows(word: str) -> str:
    """Each `$` and `%` stands between two quoted parts, where it begins no variable's name.

    A quote or a backtick is doubled. cmd then passes a backtick or a curly quote on twice.
    """
    start, rest = re.split(r"(?![\w+=:./-])", word, maxsplit=1, flags=re.ASCII)
    rest = re.sub(r'(\\*)"', r'\1\1""', re.sub(r"[`\u201c-\u201e]", r"\g<0>\g<0>", rest))
    # Backslashes at a part's end stay outside, or they would escape its quote.
    return start + re.sub(r"[^$%]*[^$%\\]|(?<=[$%])(?=[$%])", r'"\g<0>"', rest)


def _as_bytes(word: str) -> str:
    """The `$'...'` form of bash and zsh."""
    data = word.encode(errors="surrogateescape")
    return "$'{}'".format(
        "".join(chr(b) if 32 <= b < 127 and chr(b) not in "\\'" else f"\\x{b:02x}" for b in data)
    )
