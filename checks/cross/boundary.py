"""Checks on the few coins around each price, where `>` and `>=` part."""

from collections.abc import Callable, Iterator
from fractions import Fraction

import numpy as np

from ...solvers.brute.table import WIN, Array
from ...solvers.rules import OTHER, SEATS, Seat
from .answers import Answers
from .cases import Tally, example, groups, odd_one_out


def tie_loser_needs_more(answers: Answers, boards: Array) -> Iterator[Tally]:
    """A coin below, at and above each price: the seat that loses ties needs `>`."""
    seat = OTHER[_tie_winner(answers)]
    return _at_prices(answers, boards, seat, False, lambda purse, price: purse > price)


def tie_winner_needs_as_much(answers: Answers, boards: Array) -> Iterator[Tally]:
    """A coin below, at and above each price: the seat that wins ties needs `>=`."""
    seat = _tie_winner(answers)
    return _at_prices(answers, boards, seat, False, lambda purse, price: purse >= price)


def whole_pot_buys_nothing(answers: Answers, boards: Array) -> Iterator[Tally]:
    """Where the price is the whole pot, holding it forces no line."""
    for seat in SEATS:
        yield from _at_prices(answers, boards, seat, True, lambda purse, price: False)


def _tie_winner(answers: Answers) -> Seat:
    return "X" if answers.rules.ties == "x" else "O"


def _at_prices(
    answers: Answers,
    boards: Array,
    seat: Seat,
    whole_pot: bool,
    forces: Callable[[int, Fraction], bool],
) -> Iterator[Tally]:
    pot, prices, tables = answers.rules.pot, answers.true_prices[seat], answers.tables[seat, False]
    words = {True: "forces its line", False: "does not"}
    for board, size in groups(boards, prices.ranks, *(table.row_of for table in tables.values())):
        price = prices[board] * pot
        if (price == pot) != whole_pot:
            continue
        rows = {solver: table[board] for solver, table in tables.items()}
        for purse in range(max(int(price) - 1, 0), min(int(price) + 1, pot) + 1):
            said = {solver: words[int(row[purse]) == WIN] for solver, row in rows.items()}
            due = words[forces(purse, price)]
            if set(said.values()) == {due}:
                yield Tally(size)
            else:
                about = f"{seat}'s line, priced at {price},"
                odd, said = odd_one_out(said), said | {"due": due}
                yield Tally(size, size, example(answers, board, about, said, odd, (seat, purse)))


def coins_track_the_price(answers: Answers, boards: Array) -> Iterator[Tally]:
    """Whole coins miss the real price by at most a coin for each auction left, at any purse.

    A seat can round each real bid up, which costs it a coin at most and wins any tie. So it has
    its line with that many coins above the price, and the other seat stops it likewise.
    """
    truth, purses = answers.truth, answers.truth.purses
    money = np.arange(answers.rules.pot + 1).astype(object)  # poorman prices overflow 64 bits
    for seat in SEATS:
        prices, table = answers.true_prices[seat], truth.guarantees(seat)
        for board, size in groups(boards, prices.ranks, table.row_of, truth.tree.depth):
            price, spare = prices[board], truth.rules.cells - int(truth.tree.depth[board])
            # For each total of money, the most coins that are not above the price's share of it.
            share = (money * price.numerator // price.denominator).astype(np.int64)
            total = np.maximum(purses.mine + purses.theirs - spare * purses.to_bank, 0)
            rich = purses.mine - spare > share[total]
            poor = (purses.theirs >= spare) & (
                purses.mine + spare * (not purses.to_bank) < share[total]
            )
            wrong = np.where(table[board] == WIN, poor, rich)
            state = int(wrong.argmax())
            said = {"exact": f"price {price}", "brute": "no line" if rich[state] else "a line"}
            shown = example(answers, board, f"{seat}'s line", said, None, (seat, state))
            yield Tally(size * purses.size, size * int(wrong.sum()), shown)
