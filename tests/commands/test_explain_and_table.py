import csv
import json
from itertools import product
from pathlib import Path

import forked
import numpy as np
import pytest
from support import EXAMPLES, flat

from bidcheck.checks.cli.explain import of_a_state
from bidcheck.checks.model.boards import read_board
from bidcheck.checks.model.errors import Refusal
from bidcheck.checks.model.terms import Position
from bidcheck.checks.play.table import HEADER, as_csv, rows_of
from bidcheck.solvers.rules import Rules


@pytest.mark.parametrize(
    "typed",
    [
        "X...O....",
        "x--/-o-/---",
        "X__|_O_|___",
        "x.. .o. ...",
        "X . .\r\n. O .\r\n. . .\r\n",
        "|X|.|.|\n|.|O|.|\n|.|.|.|",
        "X\u2026O\u2026.",
    ],
)
def test_boards_as_people_type_them(typed):
    assert read_board(typed, Rules()) == "X...O...."


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("X...0....", "has '0'"),
        ("X...O...", "has 8 cells"),
        ("X./..O./...", "3 cells each"),
        ("X . / . . O . / . . .", "3 cells each"),
        ("XXXOOO...", "both seats have a line"),
        ("XXXX.XXXX", "X already had a line"),
    ],
)
def test_a_board_that_cannot_be_gets_the_reason(typed, reason):
    with pytest.raises(Refusal, match=reason):
        read_board(typed, Rules())


def test_just_the_reachable_boards_are_taken(solved):
    def taken(board):
        try:
            return read_board(board, Rules(rows=2, columns=3))
        except Refusal:
            return None

    boards = set(map(taken, map("".join, product("XO.", repeat=6)))) - {None}
    assert boards == set(solved(rows=2, columns=3, pot=64).boards.names)


def test_explain_as_json(bidcheck):
    state = json.loads(bidcheck("explain", "---/---/---", "--stake", "247", "--json").stdout)
    assert state["prices"] == {
        s: {"X": "133/256", "O": "133/256"} for s in ("integer", "exact", "brute")
    }
    assert state["guarantees"] == {"X": "draw", "O": "draw"}
    assert state["safe"]["X"] == [{"square": 4, "bids": [[82, 82]]}]


@pytest.mark.parametrize(
    ("words", "code", "text"),
    [
        ("xxx --stake 1", 0, "X has won"),
        ("x.. --stake 5 --ties advantage --token x", 0, "conceding a tie"),
        ("x.. --stake 5 --o-coins 1 --payment poorman", 0, "O has 1."),
        ("x.. --stake 6 --ties unknown", 0, "tie rule is unknown"),
        ("x.. --stake 5 --ties advantage", 2, "--token X"),
        ("x.. --stake 5 --o-coins 1", 2, "do not fit"),
        ("x.. --stake 5 --bogus", 2, "no option --bogus"),
    ],
)
def test_explain_as_text(bidcheck, words, code, text):
    done = bidcheck("explain", "--board=1x3", "--pot=8", *words.split())
    assert done.returncode == code
    assert text in flat(done.stdout + done.stderr)
    assert max(map(len, (done.stdout + done.stderr).splitlines())) <= 80


def test_explain_says_where_a_state_needs_chance(solved):
    game = solved(pot=7, ties="alternate", min_bid=1, full_board="richer")
    boards = game.boards.is_open.nonzero()[0]
    gap = (
        game.guarantees["X"][boards] + game.guarantees["O"][boards][:, game.states.as_other_sees]
        < 2
    )
    row, state = (int(places[0]) for places in gap.nonzero())
    position = Position(game.boards.names[boards[row]], state % 8, 7 - state % 8, "OX"[state // 8])
    _, explained = of_a_state(game, position)
    assert explained["needs_chance"]
    assert explained["prices"]["brute"] == {"X": None, "O": None}


def rows(game):
    return list(csv.reader(as_csv(HEADER, rows_of(game, np.arange(game.boards.size))).splitlines()))


def test_the_table(solved):
    header, empty, *others = rows(solved())
    assert ",".join(header) == "board,token,x_price,o_price,x_draws_from,x_wins_from,irregular"
    assert empty == [".........", "", "133/256", "133/256", "247", "267", "0"]
    assert len(others) == 18_752
    assert ["OOO......", "", "1", "0", "", "", "0"] in others


@pytest.mark.slow
def test_the_table_under_other_rules(solved):
    by_token = rows(solved(pot=8, ties="advantage"))[1:3]
    assert [(row[1], row[5]) for row in by_token] == [("X", "4"), ("O", "5")]
    assert rows(solved(pot=1, min_bid=1, full_board="richer"))[1][4:] == ["0", "0", "1"]
    assert rows(solved(pot=4, payment="poorman"))[1][2] == "396925/786688"


def test_under_unknown_ties_a_safe_bid_holds_however_ties_go(solved):
    _, explained = of_a_state(solved(pot=200, ties="unknown"), Position("." * 9, 100, 100, None))
    assert {option.square: option.bids for option in explained["safe"]["X"]}[4] == [(29, 35)]


def test_explain_without_a_stake_gives_the_prices_and_thresholds(bidcheck):
    text = flat(bidcheck("explain", "---/---/---").stdout)
    assert "133/256 (266 coins)" in text and text.endswith("X 247 267 O 246 266")
    found = json.loads(bidcheck("explain", "." * 9, "--pot=8", "--ties=advantage", "--json").stdout)
    assert [one["wins_from"] for one in found["thresholds"]] == [4, 5, 5, 4]


def test_one_board_at_each_pot_passes_its_own_audit(bidcheck):
    rules = ("--board=2x3", "--min-bid=1")
    assert (
        bidcheck("table", "--pots=60-66", "--position=x--/---", "--csv=t.csv", *rules).returncode
        == 0
    )
    header, *rows = Path("t.csv").read_text().splitlines()
    alone = bidcheck("table", "--pot=65", "--position=X.....", *rules).stdout.splitlines()
    assert (header, rows[5]) == (f"pot,{alone[0]}", f"65,{alone[1]}")
    assert bidcheck("audit", "t.csv", *rules).returncode == 0
    assert bidcheck("table", "--pots=0-3").returncode == 2


def test_a_solver_that_is_wrong_at_another_pot_is_caught(folder):
    fault = "solvers/integer/thresholds.py", "rules.pot + 1\n", "min(rules.pot + 1, 9)\n"
    words = ("table", "--board=2x3", "--pots=3-12", "--position=......")
    done = forked.run("bidcheck", *words, planted=fault)
    assert (done.returncode, done.stdout, "--pot 9" in done.stderr) == (4, "", True)


@pytest.mark.slow
def test_the_plot(shell):
    assert shell("python", EXAMPLES / "plot_thresholds.py", "t.png", "10").returncode == 0
    assert Path("t.png").read_bytes().startswith(b"\x89PNG")
