import io
import pickle
import sys
from contextlib import redirect_stdout
from fractions import Fraction

import numpy as np
import pytest
from support import SHELF, SMALL, TINY, write

import bidcheck as library

pytestmark = pytest.mark.usefixtures("folder", "solved_once")
EMPTY = "........."


def test_the_solved_game():
    game = library.solve()
    assert (len(game.boards), game.boards[0]) == (18_753, EMPTY)
    assert game.price("---/-x-/---", "X") == Fraction(23, 64)
    assert [game.guarantee(EMPTY, "X", n, 512 - n) for n in (246, 247, 267)] == [
        "loss",
        "draw",
        "win",
    ]
    assert game.guarantee(EMPTY, "o", np.int64(266), 246) == "win"
    assert game.safe(EMPTY, "X", 267, 245) == [game.play(EMPTY, "X", 267, 245)] == [(82, 4)]
    assert game.safe("XXX......", "X", 267, 245) == []


def test_with_a_token():
    game = library.solve(pot=8, ties="advantage")
    assert [game.guarantee(EMPTY, "X", 4, 4, token) for token in (True, False)] == ["win", "loss"]
    assert [len(game.play(EMPTY, "X", 4, 4, token)) for token in (True, False)] == [3, 2]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda game: game.price("XX", "X"), "has 2 cells"),
        (lambda game: game.price(None, "X"), "a board is a string"),
        (lambda game: game.price("...", "Z"), "a seat is"),
        (lambda game: game.guarantee("...", "X", 4, 5), "do not fit a pot of 8"),
        (lambda game: game.guarantee("...", "X", -1, 9), "do not fit a pot of 8"),
        (lambda game: game.safe("...", "X", 4.5, 3.5), "whole number"),
        (lambda game: game.safe("...", "X", 4, 4, True), "no tie token"),
        (lambda game: game.safe("...", "X", 4, 4, "X"), "token is True"),
        (lambda game: game.play("XXX", "X", 4, 4), "the game is over"),
        (lambda game: library.solve(ties="dice"), "choose from o, x"),
        (lambda game: library.solve(seat="X"), "solve has no option 'seat'"),
        (lambda game: library.solve(pot=10**6), "past the limit"),
        (lambda game: library.audit("absent.py"), "cannot find"),
        (lambda game: library.audit(pots=3), "Did you mean 'pot'"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(library.BidcheckError, match=cause):
        call(library.solve(**TINY))


def test_an_audit_writes_only_what_it_is_asked_for(folder):
    report = library.audit(SHELF / "strict_for_o.py", html=folder / "r.html", **SMALL)
    assert isinstance(report, library.Report) and report.status == "fail"
    assert isinstance(report.findings[0], library.Finding)
    assert sorted(path.name for path in folder.iterdir()) == [".git", "r.html"]


def test_importing_it_loads_nothing_slow_and_both_modules_are_the_command(shell):
    script = "import sys, bidcheck; print({'numpy', 'msgspec', 'sympy'} & set(sys.modules))"
    assert shell(sys.executable, write("quick.py", script)).stdout == "set()\n"
    for module in ("bidcheck", "bidcheck.checks"):
        assert library.__version__ in shell(sys.executable, "-m", module, "--version").stdout


def test_numpy_numbers_are_numbers():
    game = library.solve(pot=np.int64(8), board=np.str_("1x3"), min_bid=np.uint8(0))
    assert type(game.rules.pot) is type(game.at_pot(np.int32(4)).rules.pot) is int
    report = library.audit(seed=np.int64(3), timeout=np.float32(9), **TINY | {"pot": np.array(8)})
    assert (report.status, report.plan.seed) == ("pass", 3)
    with pytest.raises(library.BidcheckError, match="pot cannot be"):
        library.solve(pot=np.True_)


def test_a_game_and_a_report_can_be_pickled():
    game = pickle.loads(pickle.dumps(library.solve(**TINY, ties="x")))
    assert (game.rules.ties, game.price("...", "X")) == ("x", Fraction(7, 8))
    report = library.audit(SHELF / "strict_for_o.py", **TINY)
    assert pickle.loads(pickle.dumps(report)) == report


def test_a_report_to_a_standard_output_that_takes_only_text():
    with redirect_stdout(io.StringIO()) as output:
        library.audit(markdown="-", **TINY)
    assert output.getvalue().startswith("## bidcheck: PASS")
