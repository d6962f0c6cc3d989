"""Published figures (docs/figures.md has the sources), and those of a separate program."""

from fractions import Fraction

import numpy as np
import pytest
from support import found, write

from bidcheck.checks.judge.fast import safe_bids
from bidcheck.checks.model.terms import Position
from bidcheck.checks.truth.boards import Boards
from bidcheck.checks.truth.coin_flips import no_line_chances
from bidcheck.solvers.brute import solve as brute
from bidcheck.solvers.brute.table import DRAW, LOSS, WIN
from bidcheck.solvers.brute.tree import Tree
from bidcheck.solvers.integer import prices
from bidcheck.solvers.integer.boards import Game
from bidcheck.solvers.rules import Rules

EMPTY = "........."


def opening_results(game, token=None):
    return game.guarantees["X"][0][game.states.by_stake("X", token)]


def test_reachable_boards(solutions):
    tree = solutions().brute.tree
    assert tree.size == 18_753
    assert tree.is_open.sum() == 11_093
    assert np.bincount(tree.winner[~tree.is_open]).tolist() == [32, 3_814, 3_814]


def test_alternating_turns_reach_fewer_boards(solutions):
    children = solutions().brute.tree.children
    layer, count = {0}, 0
    for seat in "XO" * 5:
        count += len(layer)
        layer = set(children[seat][list(layer)].ravel().tolist()) - {-1}
    assert count == 5_478


def test_the_most_marks_to_none_is_seven_not_eight(solutions):
    assert max(name.count("X") for name in solutions().brute.tree.names if "O" not in name) == 7


@pytest.mark.parametrize("solver", ["integer", "exact"])
@pytest.mark.parametrize(
    ("board", "seat", "price"),
    [
        (EMPTY, "X", "133/256"),
        (EMPTY, "O", "133/256"),
        ("....X....", "X", "23/64"),
        ("X........", "X", "25/64"),
        (".X.......", "X", "51/128"),
        ("....O....", "X", "87/128"),
        ("XXX......", "X", "0"),
        ("XXX......", "O", "1"),
        ("XOXXOOOXX", "X", "1"),
    ],
)
def test_prices(solutions, solver, board, seat, price):
    solved = solutions()
    assert solved.prices[seat][solver][solved.brute.tree.numbers[board]] == Fraction(price)


@pytest.mark.parametrize("seat", "XO")
def test_the_empty_board_costs_266_and_the_bid_is_82(seat):
    quotes = prices.quote(Game(Rules()), seat, 512)
    assert (quotes.prices[0], quotes.bids[0], quotes.squares[0]) == (266, 82, 4)


def test_a_halving_that_would_round_raises():
    with pytest.raises(ArithmeticError, match="rounded"):
        prices.quote(Game(Rules()), "X", 100)


def test_the_draw_band_is_247_to_266(solved):
    assert opening_results(solved()).tolist() == [LOSS] * 247 + [DRAW] * 20 + [WIN] * 246


@pytest.mark.parametrize("solver", ["integer", "exact", "brute"])
def test_results_over_all_states(solutions, solver):
    table = solutions().tables["X", False][solver]
    counts = np.bincount(table[np.arange(18_753)].ravel())
    assert counts.tolist() == [4_576_373, 477_900, 4_566_016]


@pytest.mark.parametrize(
    ("stake", "safe"),
    [
        (247, {4: [(82, 82)]}),
        (267, {4: [(82, 82)]}),
        (256, {4: [(73, 91)], **{corner: [(73, 75)] for corner in (0, 2, 6, 8)}}),
    ],
)
def test_safe_opening_decisions(solved, stake, safe):
    assert {
        s.square: s.bids
        for s in safe_bids(solved(), Position(EMPTY, stake, 512 - stake, None), "X")
    } == safe


def test_the_whole_pot_does_not_buy_o_a_line_that_is_gone(solutions):
    solved = solutions()
    board = solved.brute.tree.numbers["XX.OOXXOO"]
    assert solved.true_prices["O"][board] == 1
    assert solved.brute.guarantees("O")[board][512] == DRAW


@pytest.mark.parametrize(("best", "chance"), [(True, "133/256"), (False, "17/32")])
def test_coin_flips(solved, best, chance):
    chances, whole = no_line_chances(solved().boards, "X", best_squares=best)
    assert Fraction(int(chances[0]), whole) == Fraction(chance)


def test_the_poorman_ratio(solutions):
    share = solutions().exact_quotes("poorman", "X")[0][0]
    assert share == Fraction(396925, 786688)
    assert share / (1 - share) == Fraction(396925, 389763)


@pytest.mark.slow
def test_poorman_needs_in_whole_coins_stay_near_the_ratio(solutions):
    solved = solutions(payment="poorman", pot=204)
    for table in solved.tables["X", False].values():
        wins = table[0] == WIN
        purses = solved.brute.purses
        needs = [int(purses.mine[wins & (purses.theirs == coins)].min()) for coins in range(101)]
        assert [needs[coins] for coins in (0, 1, 4, 10, 50, 100)] == [3, 4, 7, 12, 53, 104]
        gaps = [need - Fraction(396925, 389763) * coins for coins, need in enumerate(needs)]
        assert 0 < min(gaps) <= max(gaps) < 4


@pytest.mark.parametrize(
    ("options", "token", "draws_from", "wins_from"),
    [
        ({"pot": 8}, None, 6, 6),
        ({"pot": 100}, None, 50, 54),
        ({"pot": 200}, None, 97, 106),
        ({"pot": 200, "ties": "x"}, None, 95, 104),
        ({"pot": 200, "min_bid": 1}, None, 97, 106),
        ({"pot": 200, "full_board": "richer"}, None, 102, 102),
        *(
            ({"pot": pot, "ties": ties}, token, draws_from, wins_from)
            for ties in ("advantage", "alternate")
            for pot, token, draws_from, wins_from in [
                (8, "X", 4, 4),
                (8, "O", 5, 5),
                (200, "X", 97, 104),
                (200, "O", 97, 104),
            ]
        ),
    ],
    ids=str,
)
def test_other_rules(solved, options, token, draws_from, wins_from):
    results = opening_results(solved(**options), token)
    assert ((results >= DRAW).argmax(), (results == WIN).argmax()) == (draws_from, wins_from)


def test_504_states_need_chance(cross_checked):
    record, _ = cross_checked(Rules(pot=7, ties="alternate", min_bid=1, full_board="richer"))
    assert (record.disagreements, record.needs_chance) == (0, 504)


def test_more_money_can_hurt(solved):
    assert opening_results(solved(pot=1, min_bid=1, full_board="richer")).tolist() == [WIN, LOSS]


# Rows of Develin and Payne's Figure 3, where * is the token. At pot 5 they have 3* for the centre.
@pytest.mark.parametrize(
    ("pot", "threshold"),
    [(0, "1"), (2, "1*"), (5, "3"), (8, "4*"), (12, "7"), (18, "10"), (254, "132*"), (255, "133")],
)
def test_develin_and_payne(pot, threshold):
    truth = brute.solve(Rules(pot=pot, ties="advantage"))
    winning = [
        f"{coins}{star}"
        for coins in range(pot + 1)
        for star, token in (("", "O"), ("*", "X"))
        if truth.guarantees("X")[0][truth.purses.number(coins, pot - coins, token == "X")] == WIN
    ]
    assert [*winning, str(pot + 1)][0] == threshold


def test_at_pot_5_three_coins_win_by_a_corner_and_the_centre_needs_the_token_too(solved):
    game = solved(pot=5, ties="advantage")

    def squares(token):
        return {s.square for s in safe_bids(game, Position(EMPTY, 3, 2, token), "X")}

    assert squares("O") == {0, 2, 6, 8}
    assert 4 in squares("X")


def test_three_by_four_has_453831_boards_and_even_chances():
    rules = Rules(rows=3, columns=4)
    tree = Boards(rules, Tree(rules))
    chances, whole = no_line_chances(tree, "X", best_squares=True)
    assert (tree.size, Fraction(int(chances[0]), whole)) == (453_831, Fraction(1, 2))


@pytest.mark.parametrize(("rows", "columns"), [(1, 1), (2, 2), (1, 7), (2, 4), (4, 2)])
def test_three_solvers_agree_on_other_boards(solved, rows, columns):
    assert solved(rows=rows, columns=columns, pot=256).rules.priced


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "token", "due"),
    [
        ({"pot": 200, "ties": "toss"}, None, (97, 106, 94, 14_496)),
        ({"pot": 200, "ties": "rebid"}, None, (95, 106, 94, 0)),
        ({"pot": 200, "ties": "rebid", "min_bid": 1}, None, (95, 106, 94, 0)),
        ({"pot": 200, "ties": "richer,x"}, None, (97, 104, 96, 0)),
        ({"pot": 200, "ties": "richer,rebid"}, None, (97, 104, 96, 0)),
        ({"pot": 200, "ties": "last-loser"}, "X", (97, 104, 96, 0)),
        ({"pot": 200, "ties": "last-loser"}, "O", (97, 104, 96, 0)),
        ({"pot": 200, "ties": "last-winner"}, "X", (96, 104, 95, 0)),
        ({"pot": 200, "ties": "last-winner"}, "O", (97, 105, 96, 0)),
        ({"pot": 20, "ties": "toss"}, None, (12, 12, 8, 14_307)),
        ({"pot": 20, "ties": "rebid"}, None, (9, 12, 8, 0)),
        ({"pot": 200, "payment": "all-pay-richman"}, None, (176, 176, 27, 457_036)),
        (
            {"pot": 200, "payment": "all-pay-richman", "ties": "richer,x"},
            None,
            (173, 173, 26, 458_981),
        ),
        ({"pot": 20, "payment": "all-pay-poorman", "ties": "rebid"}, None, (12, 13, 7, 312_760)),
    ],
    ids=str,
)
def test_more_tie_rules_and_both_seats_paying(cross_checked, options, token, due):
    record, _ = cross_checked(Rules(**options))
    bands = [band for band in record.bands if band.token == token]
    draws_from = min(band.first for band in bands if band.x != "loss")
    wins_from = min(band.first for band in bands if band.x == "win")
    o_wins_up_to = max(band.last for band in bands if band.o == "win")
    assert (draws_from, wins_from, o_wins_up_to, record.needs_chance) == due


@pytest.mark.parametrize(
    ("ties", "due"),
    [("rebid", [[(27, 37)], [(27, 30)], [(27, 29)]]), ("toss", [[(29, 35)], [(29, 29)], None])],
)
def test_safe_openings_for_the_centre_a_corner_and_an_edge(solved, ties, due):
    options = safe_bids(solved(pot=200, ties=ties), Position(EMPTY, 100, 100, None), "X")
    assert [{option.square: option.bids for option in options}.get(at) for at in (4, 0, 1)] == due


@pytest.mark.slow
def test_prices_and_whole_coins_where_both_seats_pay(solved):
    assert solved(pot=200, payment="all-pay-richman").price("X", 0) == Fraction(7, 8)
    game = solved(pot=55, payment="all-pay-poorman")
    assert game.price("X", 0) == Fraction(51, 82)
    wins, states = game.guarantees["X"][0] == WIN, game.states
    needs = [states.mine[wins & (states.theirs == coins)].min() for coins in (0, 1, 4, 10, 20)]
    assert needs == [3, 4, 9, 19, 35]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "counts", "as_x", "as_o"),
    [
        ({"ties": "rebid"}, (90_280, 31_554), (9, 20), (0, 11)),
        ({"ties": "toss"}, (93_458, 15_482), (12, 20), (0, 8)),
        ({"payment": "all-pay-richman", "ties": "richer,x"}, (108_979, 10_128), (16, 20), (0, 4)),
    ],
    ids=str,
)
def test_an_engine_that_bids_half_its_purse(audit, options, counts, as_x, as_o):
    report = audit(
        write("half.py", "def play(b, s, m, t): return m // 2, b.index('.')"), pot=20, **options
    )
    assert found(report) == dict(zip(("win_lost", "draw_lost"), counts, strict=True))
    assert [(stakes[0], stakes[-1], len(stakes)) for stakes in report.engine.opening.values()] == [
        (low, high, high - low + 1) for low, high in (as_x, as_o)
    ]
