"""Faults planted in each solver's source, and in the answers that each check reads."""

import re
from fractions import Fraction

import forked
import numpy as np
import pytest
from support import SHELF, SMALL, flags, flat, read_json, slow, solutions_here, write

from bidcheck.checks.cross.catalogue import CATALOGUE
from bidcheck.solvers.brute.selfplay import self_play
from bidcheck.solvers.brute.table import DRAW, WIN
from bidcheck.solvers.rules import Rules

FAULTS = {
    "integer-missing line": (
        "boards.py",
        "if row + 2 * down < rows",
        "if row and row + 2 * down < rows",
    ),
    "integer-wrong comparison": (
        "prices.py",
        "wins_ties and price < pot",
        "wins_ties and price <= pot",
    ),
    "integer-payment reversed": ("prices.py", "= low + bids[board]", "= low - bids[board]"),
    "integer-draw as a win": ("prices.py", "0 if winner == seat", "0 if winner in (seat, None)"),
    "exact-missing line": (
        "boards.py",
        "lines = line_masks(rules)",
        "lines = line_masks(rules)[1:]",
    ),
    "exact-wrong comparison": ("solve.py", "share > price", "share >= price"),
    "exact-payment reversed": (
        "auction.py",
        "win = (PRICE - BID) - LOW",
        "win = (PRICE + BID) - LOW",
    ),
    "exact-draw as a win": (
        "boards.py",
        "[lined[board & full] for",
        "[not lined[board >> cells] for",
    ),
    "brute-missing line": ("tree.py", "for line in lines:", "for line in lines[1:]:"),
    "brute-wrong comparison": ("auction.py", 'WINS_TIE if seat == "O"', 'WINS_TIE if seat != "O"'),
    "brute-payment reversed": (
        "purses.py",
        "else states - bids",
        "else np.minimum(states + bids, self.pot)",
    ),
    "brute-draw as a win": ("solve.py", "table.number(DRAW + lead)", "table.number(WIN + lead)"),
}


# Faults that show only under other rules, or on a board with columns and diagonals.
SQUARE = {"board": "3x3", "pot": 20}
BOTH = SMALL | {"payment": "all-pay-richman", "pot": 24}
BOTH_TO_BANK = SMALL | {"payment": "all-pay-poorman", "pot": 24}
OTHER_FAULTS = {
    "integer-one bid wins a rebid": (
        SMALL | {"ties": "rebid"},
        "purse_sets.py",
        "if needs_two_bids:",
        "if False:",
    ),
    "integer-the token stays": (
        SMALL | {"ties": "last-winner"},
        "ties.py",
        '== "last-winner":',
        '== "":',
    ),
    "integer-a toss is won": (
        SMALL | {"ties": "toss"},
        "ties.py",
        "return [[EITHER_WAY]]",
        "return [[WIN_IT]]",
    ),
    "integer-the poorer wins": (
        SMALL | {"ties": "richer"},
        "purse_sets.py",
        "(bits.level, bits.richer)",
        "(bits.level, 0)",
    ),
    "integer-a lost bid is free": (BOTH_TO_BANK, "bits.py", "[so_far << bid for", "[so_far for"),
    "exact-the loser pays nothing": (
        BOTH_TO_BANK | {"pot": 64},
        "auction.py",
        "loser_pays = int(both_pay)",
        "loser_pays = 0",
    ),
    "exact-it never outbids all": (
        BOTH | {"pot": 256, "board": "3x3"},
        "auction.py",
        "[lose, cannot_lose] if",
        "[lose] if",
    ),
    "brute-one bid wins a rebid": (
        SMALL | {"ties": "rebid"},
        "auction.py",
        "bids[again] + 1",
        "bids[again]",
    ),
    "brute-the poorer wins": (
        SMALL | {"ties": "richer"},
        "auction.py",
        "= WINS_TIE, LOSES_TIE",
        "= LOSES_TIE, WINS_TIE",
    ),
    "brute-the loser gets the token": (
        SMALL | {"ties": "last-winner"},
        "purses.py",
        'won == (self._ties == "last-winner")',
        "not won",
    ),
    "brute-a higher reply is missed": (
        BOTH,
        "auction.py",
        "lane_end + 1 - self",
        "lane_end - self",
    ),
    "brute-off the diagonal": (
        BOTH_TO_BANK,
        "auction.py",
        "purses.lane] <= purses.all",
        "purses.lane] <= purses.all + 1",
    ),
    "integer-no rising diagonal": (SQUARE, "boards.py", ", (1, -1))", ")"),
    "exact-no columns": (
        SQUARE,
        "boards.py",
        "step(a, b) == step(b, c)",
        "step(a, b) == step(b, c) != (1, 0)",
    ),
    "brute-one diagonal": (SQUARE, "tree.py", "(grid, np.fliplr(grid))", "(grid,)"),
    "integer-threshold rounded down": (
        SQUARE,
        "thresholds.py",
        "(keep + reach + 1) // 2",
        "(keep + reach) // 2",
    ),
    "integer-poorman outbid by nothing": (
        SMALL | {"payment": "poorman", "pot": 12},
        "thresholds.py",
        "yield theirs + 1 + after",
        "yield theirs + after",
    ),
    "integer-sets forget higher replies": (
        SMALL | {"min_bid": 1},
        "purse_sets.py",
        "= refuted.outbid | refuted",
        "= refuted",
    ),
    "brute-settle stops a coin short": (
        SQUARE,
        "auction.py",
        "lane[states]] - states)",
        "lane[states]] - states - 1)",
    ),
    "brute-settle takes a drawn tie for a win": (
        SQUARE,
        "auction.py",
        "tie=True) < target",
        "tie=True) < DRAW",
    ),
}
CASES = {name: (SMALL, *fault) for name, fault in FAULTS.items()} | OTHER_FAULTS
# The disagreements, whether there is a majority against the solver, and the deepest board.
SEEN_AS = {
    "integer-missing line": (10711, True, "OOOXOO"),
    "integer-wrong comparison": (712, True, "XXXXOO"),
    "integer-payment reversed": (30204, True, ".OOXOO"),
    "integer-draw as a win": (57568, True, "XOOXOO"),
    "exact-missing line": (16439, True, "OOOXOO"),
    "exact-wrong comparison": (2044, True, "XOOOOO"),
    "exact-payment reversed": (1, True, "......"),
    "exact-draw as a win": (50886, True, "XOOXOO"),
    "brute-missing line": (18141, True, "OOOXOO"),
    "brute-wrong comparison": (1901, True, ".OOXOO"),
    "brute-payment reversed": (12747, True, ".OOXOO"),
    "brute-draw as a win": (149366, True, "XOOXOO"),
    "integer-one bid wins a rebid": (3284, True, ".XOXOO"),
    "integer-the token stays": (338, False, "..XXOO"),
    "integer-a toss is won": (1168, True, ".XXXOO"),
    "integer-the poorer wins": (233, False, ".XX.XX"),
    "integer-a lost bid is free": (8940, False, "..XXOO"),
    "exact-the loser pays nothing": (9363, False, ".XX.XX"),
    "exact-it never outbids all": (2050493, False, "XX.OOXXOO"),
    "brute-one bid wins a rebid": (3578, True, ".XXXOO"),
    "brute-the poorer wins": (437, True, ".XX.XX"),
    "brute-the loser gets the token": (690, True, "..XXOO"),
    "brute-a higher reply is missed": (27, False, "..X.XX"),
    "brute-off the diagonal": (18488, True, ".XXXOO"),
    "integer-no rising diagonal": (32158, True, "OOXOXOXOO"),
    "exact-no columns": (30423, True, "OOOOOXOOX"),
    "brute-one diagonal": (33404, True, "XOOOOXOXO"),
    "integer-threshold rounded down": (41124, True, "XX.OOXXOO"),
    "integer-poorman outbid by nothing": (7944, True, ".XXXOO"),
    "integer-sets forget higher replies": (51642, True, ".XOXOO"),
    "brute-settle stops a coin short": (28152, True, "XOX..XOXO"),
    "brute-settle takes a drawn tie for a win": (14956, True, ".XOOXXXOO"),
}


def run_with(fault, *words):
    _, module, right, wrong = CASES[fault]
    return forked.run(*words, planted=(f"solvers/{fault.split('-')[0]}/{module}", right, wrong))


@pytest.mark.parametrize("fault", [*FAULTS, *map(slow, OTHER_FAULTS)])
def test_a_fault_in_a_solver_is_laid_at_its_door(folder, fault):
    options = CASES[fault][0]
    done = run_with(fault, "bidcheck", "audit", *flags(options), "--json=r.json")
    solver, report = fault.split("-")[0], read_json("r.json")
    assert (done.returncode, done.stderr, report["status"]) == (4, "", "solvers_disagree")
    cross, (disagreements, has_a_majority, deepest) = report["cross_check"], SEEN_AS[fault]
    assert (cross["disagreements"], cross["examples"][0]["board"]) == (disagreements, deepest)
    assert cross["suspects"] == [solver] * has_a_majority
    assert (
        f"The odd one out is {solver}." in flat(done.stdout).rpartition("DISAGREE")[2]
    ) == has_a_majority
    depths = [example["board"].count(".") for example in report["cross_check"]["examples"]]
    assert depths == sorted(depths)


def test_no_engine_is_judged_while_the_solvers_disagree(folder):
    fault, engine = "brute-wrong comparison", SHELF / "no_defence.py"
    options = SMALL | {"json": "r.json", "html": "r.html"}
    done = run_with(fault, "bidcheck", "audit", engine, *flags(options))
    report = read_json("r.json")
    assert (done.returncode, report["engine"], report["findings"]) == (4, None, [])
    deepest = report["cross_check"]["examples"][0]
    assert deepest["board"].count(".") == 1
    assert (
        deepest["answers"]["integer"] == deepest["answers"]["exact"] != deepest["answers"]["brute"]
    )
    assert f"at stake {deepest['stake']}" in done.stdout
    assert f"    {' '.join(deepest['board'][:3])}   integer:" in done.stdout
    assert '<div class="odd"><dt>brute</dt>' in (folder / "r.html").read_text()
    assert run_with(fault, "bidcheck", "table", *flags(SMALL)).returncode == 4


@pytest.mark.parametrize("scope", ["all", "live"])
def test_answers_that_came_before_the_disagreement_reach_no_report_and_no_baseline(folder, scope):
    options = SMALL | {"scope": scope, "baseline": "b.json", "json": "r.json"}
    words = ["audit", SHELF / "no_defence.py", *flags(options), "--update-baseline"]
    done = run_with("brute-wrong comparison", "bidcheck", *words)
    report = read_json("r.json")
    assert (done.returncode, done.stderr, report["status"]) == (4, "", "solvers_disagree")
    assert (report["engine"], report["findings"], report["baseline"]) == (None, [], None)
    assert not (folder / "b.json").exists()


@pytest.mark.parametrize("scope", ["all", "live"])
def test_an_engine_is_not_waited_for_once_the_solvers_disagree(folder, scope):
    write("hangs.py", "import time\ndef play(*state): time.sleep(9999)")
    options = SMALL | {"scope": scope, "timeout": 1_000_000, "json": "r.json"}
    done = run_with("brute-wrong comparison", "bidcheck", "audit", "hangs.py", *flags(options))
    assert (done.returncode, read_json("r.json")["fault"]) == (4, None)


def test_pytest_judges_no_engine_then_either(folder):
    options = flags(SMALL | {"engine": SHELF / "reference.py", "json": "r.json"}, "--bidcheck-")
    done = run_with("exact-wrong comparison", "pytest", *options)
    assert (done.returncode, read_json("r.json")["engine"]) == (4, None)
    failure = done.stdout.partition("solvers[same_guarantees] _")[2].partition("____ bidcheck")[0]
    assert re.search(r"\n    [XO.] [XO.] [XO.]   integer: ", failure)


BOARD = 1  # X in the first cell


def set_results(table, change, board=BOARD):
    table.row_of[board] = table.number(change(table[board]))


def shift(seat):
    return lambda a: set_results(
        a.brute.guarantees(seat), lambda row: np.maximum(row, np.roll(row, -1))
    )


def lower_rank(shares):
    shares.ranks[BOARD] -= 1


def always_wins(a):
    for board in np.flatnonzero(a.brute.tree.is_open):
        set_results(a.brute.guarantees("O"), lambda row: np.full_like(row, WIN), board)


def lose_the_payment(a):
    a.brute.purses.after_they_pay = lambda states, bids: states
    a.self_play = self_play(a.brute)


def bid_nothing(a):
    for auction in a.brute.strategies["X", False].auctions:
        auction.bids.fill(0)
    a.self_play = self_play(a.brute)


def bend_poorman(a):
    quotes, place_of = a._exact.valuations["poorman", "X"]
    quotes[place_of[-1]] = (Fraction(1, 2), Fraction(0))


TAMPERING = {
    "same_boards": lambda a: (a.names["exact"].pop(), setattr(a, "same_boards", False)),
    "same_guarantees": shift("O"),
    "same_prices": lambda a: lower_rank(a.prices["X"]["exact"]),
    "same_bids": lambda a: lower_rank(a.bids["O"]["integer"]),
    "order_of_bids_is_no_help": shift("X"),
    "self_play_ends_as_predicted": bid_nothing,
    "tie_loser_needs_more": shift("X"),
    "tie_winner_needs_as_much": shift("O"),
    "whole_pot_buys_nothing": always_wins,
    "coins_track_the_price": lambda a: set_results(
        a.brute.guarantees("X"), lambda row: np.minimum(row, DRAW)
    ),
    "turning_changes_nothing": shift("X"),
    "colours_swap": lambda a: lower_rank(a.prices["X"]["integer"]),
    "draw_band_is_not_negative": always_wins,
    "coins_are_conserved": lose_the_payment,
    "bid_balances_the_auction": lambda a: a.squares["X"].put(BOARD, 5),
    "coin_flips_give_the_price": lambda a: lower_rank(a.prices["O"]["exact"]),
    "poorman_formula_is_as_published": lambda a: setattr(a, "formula_gap", "low"),
    "poorman_ratios_are_as_published": bend_poorman,
}
# The cases that then fail, and the deepest board among them.
FAILING = {
    "same_boards": (1, "......"),
    "same_guarantees": (2, "X....."),
    "same_prices": (1, "X....."),
    "same_bids": (1, "X....."),
    "order_of_bids_is_no_help": (2, "X....."),
    "self_play_ends_as_predicted": (16885, ".XXXOO"),
    "tie_loser_needs_more": (1, "X....."),
    "tie_winner_needs_as_much": (1, "X....."),
    "whole_pot_buys_nothing": (576, ".XXXOO"),
    "coins_track_the_price": (17, "X....."),
    "turning_changes_nothing": (6, ".....X"),
    "colours_swap": (1, "X....."),
    "draw_band_is_not_negative": (30745, ".XOXOO"),
    "coins_are_conserved": (11397, ".OOXOO"),
    "bid_balances_the_auction": (1, "X....."),
    "coin_flips_give_the_price": (1, "X....."),
    "poorman_formula_is_as_published": (1, "......"),
    "poorman_ratios_are_as_published": (1, "......"),
}


@pytest.mark.parametrize("check", CATALOGUE, ids=lambda check: check.name)
def test_each_check_can_fail(check):
    rules = Rules(pot=64, rows=2, columns=3)

    def fresh():
        return solutions_here(rules)

    assert check.run(fresh())[0].failures == 0
    tampered = fresh()
    TAMPERING[check.name](tampered)
    result, examples = check.run(tampered)
    assert (result.failures, examples[0].board) == FAILING[check.name]
    assert "the check" not in examples[0].answers  # it failed, and did not just raise
