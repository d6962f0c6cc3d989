"""The compiled starters take the seed, and can keep a memory."""

import shlex
from pathlib import Path

import pytest
from support import found

from bidcheck.checks.cli.init import STARTERS

pytestmark = pytest.mark.slow
RULES = {"board": "1x4", "pot": 8, "ties": "rebid"}
COMPILERS = {"java": "javac", "rust": "rustc", "c": "cc"}
RANDOM_BID = {
    "java": "RANDOM.nextInt(mine + 1)",
    "rust": "self.random(mine)",
    "c": "rand() % (mine + 1)",
}
FIRST_BID = "(mine + 3) / 4"
# Each works out X's purse and the marks from the hooks alone, and bids -1 if they are wrong.
REMEMBERING = {
    "java": {
        "int theirs) {}": """int theirs) {
            x = seat == 'X' ? mine : theirs; b = new StringBuilder("...."); }
            static int x; static StringBuilder b;""",
        "int square) {}": """int square) { if (winner == '.') return;
            b.setCharAt(square, winner); x += winner == 'X' ? -xBid : oBid; }""",
        FIRST_BID: """x == (seat == 'X' ? mine : theirs) && board.equals("" + b) ? mine / 2 : -1""",
    },
    "rust": {
        "seed: u64,": "seed: u64, x: i64, b: Vec<u8>,",
        "theirs: i64) {}": """theirs: i64) {
            self.x = if seat == 'X' { mine } else { theirs }; self.b = vec![b'.'; 4]; }""",
        "usize)>) {}": """usize)>) { if let Some((winner, at)) = won {
            self.b[at] = winner as u8; self.x += if winner == 'X' { -x_bid } else { o_bid }; } }""",
        FIRST_BID: """if self.x == (if seat == 'X' { mine } else { theirs })
            && self.b == board.as_bytes() { mine / 2 } else { -1 }""",
    },
    "c": {
        "typedef": "static int x; static char b[5]; typedef",
        "(void)seat, (void)mine,": """x = seat == 'X' ? mine : theirs; strcpy(b, "....");""",
        "(void)x_bid,": """if (winner != '.')
            b[square] = winner, x += winner == 'X' ? -x_bid : o_bid;""",
        FIRST_BID: "x == (seat == 'X' ? mine : theirs) && !strcmp(b, board) ? mine / 2 : -1",
    },
}


@pytest.fixture(params=COMPILERS)
def language(request, need):
    need(COMPILERS[request.param])
    return request.param


@pytest.fixture
def built(language, bidcheck, shell):
    """The command of the starter, with some edits."""

    def build(*edits):
        name, (compile, audit) = STARTERS[language]
        assert bidcheck("init", language).returncode == 0
        source = Path(name).read_text()
        for old, new in edits:
            assert source.count(old) == 1, old
            source = source.replace(old, new)
        Path(name).write_text(source)
        done = shell(*shlex.split(compile))
        assert (done.returncode, done.stderr) == (0, "")
        return shlex.split(audit)[-1]

    return build


def test_a_random_one_repeats_with_the_seed_and_varies_with_another(language, built, audit):
    command = built((FIRST_BID, RANDOM_BID[language]))
    first, again, other = (
        audit(cmd=command, seed=seed, strength=True, games=50, **RULES).engine for seed in (1, 1, 2)
    )
    assert first.repeatable and not first.strength.exact
    assert first == again != other


def test_one_with_a_memory_is_told_the_whole_game(language, built, audit):
    command = built(("= false;", "= true;"), *REMEMBERING[language].items())
    report = audit(cmd=command, games=200, **RULES)
    assert (report.scope, report.fault, report.engine.games) == ("live", None, 200)
    assert "illegal" not in found(report)
