"""Laws that any right answer obeys, whoever gives it."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from ...solvers.brute.table import WIN, Array
from ...solvers.brute.tree import DIGIT
from ...solvers.rules import OTHER, SEATS, Seat
from ..play.coin_flips import no_line_chances
from ..symmetry import colours_swapped, symmetries
from .answers import Answers, Shares
from .cases import Group, Tally, example, groups, must_agree, no_state_is_wrong


def turning_changes_nothing(answers: Answers, boards: Array) -> Iterator[Tally]:
    """Every turn and reflection of a board has the same prices and guarantees."""
    columns = [
        *((s, table.row_of) for tables in answers.tables.values() for s, table in tables.items()),
        *((s, shares.ranks) for prices in answers.prices.values() for s, shares in prices.items()),
    ]
    names = answers.truth.tree.names
    for image in symmetries(answers.truth):
        changed = np.zeros(len(boards), np.bool_)
        first = None
        for solver, column in columns:
            differs = (column[boards] != column[image[boards]]) | (image[boards] < 0)
            changed |= differs
            if first is None and differs.any():
                board = int(boards[differs][-1])
                said = {solver: f"not the same as on {names[int(image[board])]}"}
                first = example(answers, board, "a turned board", said, solver)
        yield Tally(len(boards), int(changed.sum()), first)


def colours_swap(answers: Answers, boards: Array) -> Iterator[Tally]:
    """X's price is O's with the marks swapped, and so are guarantees if ties favour no colour."""
    swapped = colours_swapped(answers.truth)
    for solver in ("integer", "exact"):
        x, o = answers.prices["X"][solver], answers.prices["O"][solver]
        for group in groups(boards, x.ranks, o.ranks[swapped]):
            said = {"X": x[group.board], "O, swapped": o[swapped[group.board]]}
            yield must_agree(answers, group, "the price", said, solver)
    for solver in answers.tables["X", False] if answers.rules.ties not in ("o", "x") else ():
        x, o = answers.tables["X", False][solver], answers.tables["O", False][solver]
        for group in groups(boards, x.row_of, o.row_of[swapped]):
            rows = {"X": x[group.board], "O, swapped": o[swapped[group.board]]}
            differs = rows["X"] != rows["O, swapped"]
            yield no_state_is_wrong(answers, group, "the guarantee", rows, differs, solver)


def draw_band_is_not_negative(answers: Answers, boards: Array) -> Iterator[Tally]:
    """The two prices add up to the pot or more, and no state promises both seats too much."""
    for solver in ("integer", "exact"):
        x, o = answers.prices["X"][solver], answers.prices["O"][solver]
        for board, size in groups(boards, x.ranks, o.ranks):
            said = {"X": x[board], "O": o[board]}
            shown = example(answers, board, "the prices", said, solver)
            yield Tally(size, size * (x[board] + o[board] < 1), shown)
    mirror = answers.truth.purses.as_other_sees
    for solver, x in answers.tables["X", False].items():
        o = answers.tables["O", False][solver]
        for group in groups(boards, x.row_of, o.row_of):
            rows = {"X": x[group.board], "O": o[group.board][mirror]}
            too_much = rows["X"] + rows["O"] > WIN
            yield no_state_is_wrong(answers, group, "the guarantees", rows, too_much, solver)


def coins_are_conserved(answers: Answers, boards: Array) -> Iterator[Tally]:
    """In self-play every bid is legal, and goes from its winner to the loser or the bank."""
    fouls = answers.self_play.fouls[boards]
    shown = None
    if fouls.any():
        said = {"brute": "an illegal bid, or coins unaccounted for"}
        shown = example(answers, int(boards[fouls > 0][-1]), "an auction", said, "brute")
    yield Tally(len(boards) * answers.truth.purses.size, int(fouls.sum()), shown)


def bid_balances_the_auction(answers: Answers, boards: Array) -> Iterator[Tally]:
    """Price less bid is the price after the best square, and price plus bid after the worst."""
    children = answers.truth.tree.children
    for seat in SEATS:
        for solver, prices in answers.prices[seat].items():
            bids = answers.bids[seat][solver]
            low, high = _cheapest_and_dearest(answers, seat, prices)
            chosen = prices.ranks[children[seat][np.arange(len(low)), answers.squares[seat]]]
            chosen = chosen if solver == "integer" else low  # only integer names a square
            for group in groups(boards, prices.ranks, bids.ranks, low, high, chosen):
                price, bid = prices[group.board], bids[group.board]
                cheapest, taken, dearest = (
                    prices.values[int(r[group.board])] for r in (low, chosen, high)
                )
                said = {
                    "price less and plus bid": f"{price - bid} and {price + bid}",
                    "best and worst board": f"{cheapest} and {dearest}",
                    "its square and worst board": f"{taken} and {dearest}",
                }
                yield must_agree(answers, group, f"{seat}'s auction", said, solver)


def coin_flips_give_the_price(answers: Answers, boards: Array) -> Iterator[Tally]:
    """With turns by coin flip and no money, a seat's chance of no line is its richman price."""
    for seat in SEATS:
        chances, whole = no_line_chances(answers.truth.tree, seat, best_squares=True)
        prices = answers.prices[seat]
        for group in groups(boards, chances, *(shares.ranks for shares in prices.values())):
            said = {solver: shares[group.board] for solver, shares in prices.items()}
            said["coin flips"] = Fraction(int(chances[group.board]), whole)
            yield must_agree(answers, group, f"{seat}'s price", said)


def poorman_formula_is_as_published(answers: Answers, boards: Array) -> Iterator[Tally]:
    """The poorman ratio that sympy derives is (1 + low) / (1 + 1/high), in symbols."""
    said = {"exact": answers.formula_gap, "due": "0"}
    for board in boards.tolist():
        yield must_agree(answers, Group(board, 1), "the gap between the formulas", said, "exact")


def poorman_ratios_are_as_published(answers: Answers, boards: Array) -> Iterator[Tally]:
    """That closed form also holds in value, on every board."""

    def ratio(share: Fraction) -> Fraction | None:
        return None if share == 1 else share / (1 - share)  # None is infinity

    tree = answers.truth.tree
    for seat in SEATS:
        prices, _ = answers.exact_quotes("poorman", seat)
        lows, highs = _cheapest_and_dearest(answers, seat, prices)
        for group in groups(boards, prices.ranks, lows, highs, tree.is_open, tree.winner):
            board = group.board
            low, high = (ratio(prices.values[int(ranks[board])]) for ranks in (lows, highs))
            if not tree.is_open[board]:
                due = Fraction(0) if tree.winner[board] == DIGIT[seat] else None
            elif low is None or high is None:
                due = None if low is None else 1 + low
            else:
                due = (1 + low) * high / (1 + high)  # the same, and safe at a high of 0
            said = {"exact": ratio(prices[board]), "closed form": due}
            said = {name: "infinity" if value is None else value for name, value in said.items()}
            yield must_agree(answers, group, f"{seat}'s poorman ratio", said, "exact")


def _cheapest_and_dearest(answers: Answers, seat: Seat, prices: Shares) -> tuple[Array, Array]:
    """The ranks of the cheapest board that the seat can make and the dearest that the other can."""
    tree = answers.truth.tree
    low, high = np.zeros((2, tree.size), np.intp)
    for boards in tree.layers:
        low[boards] = prices.ranks[tree.moves(seat, boards)].min(axis=1)
        high[boards] = prices.ranks[tree.moves(OTHER[seat], boards)].max(axis=1)
    return low, high
