"""Laws that any right answer obeys, whoever gives it."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from ...solvers.brute.table import WIN, Array
from ...solvers.rules import OTHER, SEATS, Seat
from ..truth.boards import Boards
from ..truth.coin_flips import no_line_chances
from ..truth.solutions import Shares, Solutions
from .cases import Alike, Cases, alike_boards, must_agree, no_state_is_wrong


def turning_changes_nothing(solutions: Solutions, boards: Array) -> Iterator[Cases]:
    """Every turn and reflection of a board has the same prices and guarantees."""
    columns = [(s, t.row_of) for tables in solutions.tables.values() for s, t in tables.items()]
    columns += [(s, p.ranks) for prices in solutions.prices.values() for s, p in prices.items()]
    names = solutions.boards.names
    for image in solutions.boards.symmetries():
        changed = np.zeros(len(boards), np.bool_)
        first = Cases(0)
        for solver, column in columns:
            differs = (column[boards] != column[image[boards]]) | (image[boards] < 0)
            changed |= differs
            if not first.said and differs.any():
                board = int(boards[differs][-1])
                said = {solver: f"not the same as on {names[int(image[board])]}"}
                first = Cases(0, 0, board, "a turned board", said, solver)
        yield first._replace(checked=len(boards), failures=int(changed.sum()))


def colours_swap(solutions: Solutions, boards: Array) -> Iterator[Cases]:
    """X's price is O's with the marks swapped, and so are guarantees if ties favour no colour."""
    swapped = solutions.boards.colours_swapped()
    for solver, x in solutions.prices["X"].items():
        o = solutions.prices["O"][solver]
        for same in alike_boards(boards, x.ranks, o.ranks[swapped]):
            said = {"X": x[same.board], "O, swapped": o[swapped[same.board]]}
            yield must_agree(same, "the price", said, solver)
    if solutions.rules.favoured:
        return
    for solver, x in solutions.tables["X", False].items():
        o = solutions.tables["O", False][solver]
        for same in alike_boards(boards, x.row_of, o.row_of[swapped]):
            rows = {"X": x[same.board], "O, swapped": o[swapped[same.board]]}
            differs = rows["X"] != rows["O, swapped"]
            yield no_state_is_wrong(same, "the guarantee", rows, differs, solver)


def draw_band_is_not_negative(solutions: Solutions, boards: Array) -> Iterator[Cases]:
    """The two prices add up to the pot or more, and no state promises both seats too much."""
    for solver, x in solutions.prices["X"].items():
        o = solutions.prices["O"][solver]
        for board, size in alike_boards(boards, x.ranks, o.ranks):
            said = {"X": x[board], "O": o[board]}
            yield Cases(size, size * (x[board] + o[board] < 1), board, "the prices", said, solver)
    mirror = solutions.states.as_other_sees
    for solver, x in solutions.tables["X", False].items():
        o = solutions.tables["O", False][solver]
        for same in alike_boards(boards, x.row_of, o.row_of):
            rows = {"X": x[same.board], "O": o[same.board][mirror]}
            too_much = rows["X"] + rows["O"] > WIN
            yield no_state_is_wrong(same, "the guarantees", rows, too_much, solver)


def coins_are_conserved(solutions: Solutions, boards: Array) -> Iterator[Cases]:
    """In self-play every bid is legal, and goes from its winner to the loser or the bank."""
    fouls = solutions.self_play.fouls[boards]
    deepest = int(boards[fouls > 0].max(initial=0))
    said = {"brute": "an illegal bid, or coins unaccounted for"}
    checked = len(boards) * solutions.states.size
    yield Cases(checked, int(fouls.sum()), deepest, "an auction", said, "brute")


def bid_balances_the_auction(solutions: Solutions, boards: Array) -> Iterator[Cases]:
    """Price less bid is the price after the best square, and price plus bid after the worst."""
    children = solutions.brute.tree.children
    for seat in SEATS:
        for solver, prices in solutions.prices[seat].items():
            bids = solutions.bids[seat][solver]
            low, high = _cheapest_and_dearest(solutions.boards, seat, prices)
            chosen = prices.ranks[children[seat][np.arange(len(low)), solutions.squares[seat]]]
            chosen = chosen if solver == "integer" else low  # only integer names a square
            for same in alike_boards(boards, prices.ranks, bids.ranks, low, high, chosen):
                ranks = (int(column[same.board]) for column in (low, chosen, high))
                price, bid = prices[same.board], bids[same.board]
                cheapest, taken, dearest = (prices.values[rank] for rank in ranks)
                said = {
                    "price less and plus bid": f"{price - bid} and {price + bid}",
                    "best and worst board": f"{cheapest} and {dearest}",
                    "its square and worst board": f"{taken} and {dearest}",
                }
                yield must_agree(same, f"{seat}'s auction", said, solver)


def coin_flips_give_the_price(solutions: Solutions, boards: Array) -> Iterator[Cases]:
    """With turns by coin flip and no money, a seat's chance of no line is its richman price."""
    for seat in SEATS:
        chances, whole = no_line_chances(solutions.boards, seat, best_squares=True)
        prices = solutions.prices[seat]
        for same in alike_boards(boards, chances, *(shares.ranks for shares in prices.values())):
            said = {solver: shares[same.board] for solver, shares in prices.items()}
            said["coin flips"] = Fraction(int(chances[same.board]), whole)
            yield must_agree(same, f"{seat}'s price", said)


def poorman_formula_is_as_published(solutions: Solutions, boards: Array) -> Iterator[Cases]:
    """The poorman ratio that sympy derives is (1 + low) / (1 + 1/high), in symbols."""
    said = {"exact": solutions.formula_gap, "due": "0"}
    for board in boards.tolist():
        yield must_agree(Alike(board, 1), "the gap between the formulas", said, "exact")


def poorman_ratios_are_as_published(solutions: Solutions, boards: Array) -> Iterator[Cases]:
    """That closed form also holds in value, on every board."""

    def ratio(share: Fraction) -> Fraction | None:
        return None if share == 1 else share / (1 - share)  # None is infinity

    is_open = solutions.boards.is_open
    for seat in SEATS:
        has_line = solutions.boards.has_line(seat)
        prices, _ = solutions.exact_quotes("poorman", seat)
        lows, highs = _cheapest_and_dearest(solutions.boards, seat, prices)
        for same in alike_boards(boards, prices.ranks, lows, highs, is_open, has_line):
            board = same.board
            low, high = (ratio(prices.values[int(ranks[board])]) for ranks in (lows, highs))
            if not is_open[board]:
                due = Fraction(0) if has_line[board] else None
            elif low is None or high is None:
                due = None if low is None else 1 + low
            else:
                due = (1 + low) * high / (1 + high)  # the same, and safe at a high of 0
            said = {"exact": ratio(prices[board]), "closed form": due}
            said = {name: "infinity" if value is None else value for name, value in said.items()}
            yield must_agree(same, f"{seat}'s poorman ratio", said, "exact")


def _cheapest_and_dearest(boards: Boards, seat: Seat, prices: Shares) -> tuple[Array, Array]:
    """The ranks of the cheapest board that the seat can make and the dearest that the other can."""
    low, high = np.zeros((2, boards.size), np.intp)
    for layer in boards.layers:
        low[layer] = prices.ranks[boards.moves(seat, layer)].min(axis=1)
        high[layer] = prices.ranks[boards.moves(OTHER[seat], layer)].max(axis=1)
    return low, high
