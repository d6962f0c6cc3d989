"""Values and best mixes: the known ones, the library, `explain` and the limits."""

import json
from fractions import Fraction

import pytest
from support import EXAMPLES, MIXED, flags, flat, slow

from bidcheck import BidcheckError
from bidcheck.checks.library import Game
from bidcheck.checks.values import proposals

EMPTY = "." * 9
SWAP, BANK = {"payment": "all-pay-richman"}, {"payment": "all-pay-poorman"}
RICHER = SWAP | {"ties": "richer,x"}


@pytest.mark.parametrize(
    ("rules", "known"),
    [
        (RICHER, {(8, 12): "0.2005658", (10, 10): "0.6276540", (12, 8): "0.8616482"}),
        slow(RICHER, {(100, 100): "0.5096472"}),
        slow(SWAP, {(10, 10): "0.2717954"}),
        slow(SWAP | {"ties": "rebid"}, {(12, 8): "0.750565"}),
        slow(BANK, {(10, 10): "0.1466881", (12, 8): "0.7506912"}),
        slow(BANK, {(50, 50): "0.4119635"}),
        slow(BANK, {(100, 100): "0.4551723"}),
        slow({"ties": "toss"}, {(9, 11): "11/64", (10, 10): "1/2", (11, 9): "53/64"}),
    ],
)
def test_the_known_values_lie_within_the_bounds(solved, rules, known):
    game = Game(solved(pot=sum(next(iter(known))), **rules))
    for (x, o), text in known.items():
        low, high = game.value(EMPTY, "X", x, o)
        rounding = Fraction(1, 2 * 10 ** (len(text) - 2)) if "." in text else 0
        assert low - rounding <= Fraction(text) <= high + rounding
        assert 0 <= high - low <= Fraction(1, 10**6)
        assert game.value(EMPTY, "O", o, x) == (1 - high, 1 - low)


@pytest.mark.slow
def test_a_value_of_one_need_not_be_a_sure_win(solved):
    game = Game(solved(pot=20, ties="rebid", **BANK))
    low, high = game.value(EMPTY, "X", 12, 8)
    assert 1 - Fraction(1, 10**6) < low < high == 1
    assert game.guarantee(EMPTY, "X", 12, 8) != "win"


def test_a_mix_has_a_weight_for_each_bid_and_adds_up_to_one(solved):
    weights = Game(solved(pot=20, **RICHER)).mix(EMPTY, "X", 10, 10)
    assert (len(weights), sum(map(Fraction, weights)), min(weights)) == (11, 1, 0)
    assert sum(weight > 0 for weight in weights) > 1


def test_where_the_guarantees_meet_nothing_is_solved(solved, monkeypatch):
    monkeypatch.setattr(proposals, "propose", None)
    game = Game(solved(pot=20, **RICHER))
    assert game.value(EMPTY, "X", 17, 3) == (1, 1)
    assert game.value("XXX......", "O", 10, 10) == (0, 0)
    bid = game.mix(EMPTY, "X", 17, 3).index(1)
    assert bid == game.play(EMPTY, "X", 17, 3)[0]
    assert (bid, game.place(EMPTY, "X", 17 - bid, 3 + bid)) in game.safe(EMPTY, "X", 17, 3)


def test_only_what_can_follow_is_solved_and_the_order_of_asking_changes_nothing(
    solved, monkeypatch
):
    asked, propose = [], proposals.propose
    monkeypatch.setattr(proposals, "propose", lambda *all: asked.append(all) or propose(*all))
    first, second = (Game(solved(pot=12, rows=1, columns=5, **BANK)) for _ in "12")
    small = first.value(".X...", "X", 3, 4), first.mix(".X...", "X", 3, 4)
    assert asked
    assert all(x.max() <= 3 and o.max() <= 4 for _, _, _, x, o, _ in asked)
    assert first.mix(".....", "X", 6, 6) == second.mix(".....", "X", 6, 6)
    assert small == (second.value(".X...", "X", 3, 4), second.mix(".X...", "X", 3, 4))


def test_what_has_no_value_is_refused(solved):
    with pytest.raises(BidcheckError, match="known tie rule"):
        Game(solved(pot=4, rows=1, columns=3, ties="unknown")).value("...", "X", 4, 0)
    large = Game(solved(pot=600, rows=1, columns=3, **SWAP))
    with pytest.raises(BidcheckError, match="up to 512 coins under these rules, not 600"):
        large.mix("...", "X", 100, 500)
    with pytest.raises(BidcheckError, match="the game is over"):
        large.place("XXX", "X", 100, 500)


@pytest.mark.usefixtures("no_numba")
def test_without_the_extra_one_line_names_it(solved):
    with pytest.raises(BidcheckError, match=r"bidcheck\[mixed\]. Run: pip install numba"):
        Game(solved(pot=20, **RICHER)).value(EMPTY, "X", 10, 10)


def test_explain_shows_the_value_and_the_mix(bidcheck):
    record = json.loads(bidcheck("explain", "....", "--stake=4", *flags(MIXED), "--json").stdout)
    text = flat(bidcheck("explain", "....", "--stake=4", *flags(MIXED)).stdout)
    assert record["value"]["X"] + record["value"]["O"] == pytest.approx(1)
    assert f"The value is {record['value']['X']:.6f} for X" in text
    bid, weight = next(pair for pair in enumerate(record["mix"]["O"]) if pair[1])
    assert f"A best mix of bids for O {bid}: {weight:.2%}" in text


def test_explain_still_works_where_the_value_is_out_of_reach(bidcheck):
    done = bidcheck("explain", "...", "--stake=100", *flags(MIXED | {"board": "1x3", "pot": 600}))
    assert done.returncode == 0
    assert "The value is not worked out: values are worked out for up to 512" in flat(done.stdout)


@pytest.mark.slow
def test_an_audit_that_asks_for_no_value_never_imports_numba(shell):
    code = (
        "import sys, bidcheck; open('e.py', 'w').write('def play(b, s, m, t): return 0, 0');"
        f"bidcheck.audit('e.py', **{MIXED}); print('numba' in sys.modules)"
    )
    assert shell("python", "-c", code).stdout == "False\n"


@pytest.mark.slow
def test_the_plot_of_the_opening_mix(shell, folder):
    assert shell("python", EXAMPLES / "plot_mix.py", "mix.png", "4").returncode == 0
    assert (folder / "mix.png").read_bytes().startswith(b"\x89PNG")
