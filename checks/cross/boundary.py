"""Checks on the few coins around each price, where `>` and `>=` part."""

from collections.abc import Iterator

import numpy as np

from ...solvers.brute.table import WIN, Array
from ...solvers.rules import OTHER, SEATS, Seat
from ..truth.solutions import Solutions
from .cases import Cases, alike_boards, odd_one_out


def tie_loser_needs_more(solutions: Solutions, boards: Array) -> Iterator[Cases]:
    """A coin below, at and above each price: the seat that loses ties needs `>`."""
    return _at_prices(solutions, boards, OTHER[solutions.rules.favoured or "O"], whole_pot=False)


def tie_winner_needs_as_much(solutions: Solutions, boards: Array) -> Iterator[Cases]:
    """A coin below, at and above each price: the seat that wins ties needs `>=`."""
    return _at_prices(solutions, boards, solutions.rules.favoured or "O", whole_pot=False)


def whole_pot_buys_nothing(solutions: Solutions, boards: Array) -> Iterator[Cases]:
    """Where the price is the whole pot, holding it forces no line."""
    for seat in SEATS:
        yield from _at_prices(solutions, boards, seat, whole_pot=True)


def _at_prices(solutions: Solutions, boards: Array, seat: Seat, whole_pot: bool) -> Iterator[Cases]:
    pot, prices = solutions.rules.pot, solutions.true_prices[seat]
    tables = solutions.tables[seat, False]
    words = {True: "forces its line", False: "does not"}
    row_numbers = [table.row_of for table in tables.values()]
    for board, size in alike_boards(boards, prices.ranks, *row_numbers):
        price = prices[board] * pot
        if (price == pot) != whole_pot:
            continue
        rows = {solver: table[board] for solver, table in tables.items()}
        for purse in range(max(int(price) - 1, 0), min(int(price) + 1, pot) + 1):
            said = {solver: words[int(row[purse]) == WIN] for solver, row in rows.items()}
            enough = purse >= price if seat == solutions.rules.favoured else purse > price
            due = words[enough and not whole_pot]
            if set(said.values()) == {due}:
                yield Cases(size)
            else:
                about = f"{seat}'s line, priced at {price},"
                odd, said = odd_one_out(said), said | {"due": due}
                yield Cases(size, size, board, about, said, odd, (seat, purse))


def coins_track_the_price(solutions: Solutions, boards: Array) -> Iterator[Cases]:
    """Whole coins miss the real price by at most a coin for each auction left (two if bid again).

    A seat can round each real bid up, which costs it a coin at most and wins any tie. So it has
    its line with that many coins above the price, and the other seat stops it likewise.
    If ties are bid again it needs a second bid, and so a second coin.
    """
    brute, purses = solutions.brute, solutions.brute.purses
    money = np.arange(solutions.rules.pot + 1).astype(object)  # poorman prices overflow 64 bits
    for seat in SEATS:
        prices, table = solutions.true_prices[seat], brute.guarantees(seat)
        for board, size in alike_boards(boards, prices.ranks, table.row_of, brute.tree.depth):
            price, auctions = prices[board], brute.rules.cells - int(brute.tree.depth[board])
            spare = auctions * (1 + brute.rules.rebids)
            # For each total of money, the most coins that are not above the price's share of it.
            share = (money * price.numerator // price.denominator).astype(np.int64)
            total = np.maximum(purses.mine + purses.theirs - spare * purses.to_bank, 0)
            rich = purses.mine - spare > share[total]
            poor = purses.mine + spare * (not purses.to_bank) < share[total]
            poor &= purses.theirs >= spare
            wrong = np.where(table[board] == WIN, poor, rich)
            state = int(wrong.argmax())
            said = {"exact": f"price {price}", "brute": "no line" if rich[state] else "a line"}
            counts = size * purses.size, size * int(wrong.sum())
            yield Cases(*counts, board, f"{seat}'s line", said, None, (seat, state))
