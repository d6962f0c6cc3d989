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
    rules, states, marks = solutions.rules, solutions.states, solutions.boards.marks
    money = np.arange(rules.pot + 1).astype(object)  # poorman prices overflow 64 bits
    for seat in SEATS:
        prices, table = solutions.true_prices[seat], solutions.brute.guarantees(seat)
        for board, size in alike_boards(boards, prices.ranks, table.row_of, marks):
            price, auctions = prices[board], rules.cells - int(marks[board])
            spare = auctions * (1 + rules.rebids)
            # For each total of money, the most coins that are not above the price's share of it.
            share = (money * price.numerator // price.denominator).astype(np.int64)
            total = np.maximum(states.mine + states.theirs - spare * rules.to_bank, 0)
            limit = share.take(total)
            rich = states.mine - spare > limit
            poor = states.mine + spare * (not rules.to_bank) < limit
            poor &= states.theirs >= spare
            wrong = np.where(table[board] == WIN, poor, rich)
            state = int(wrong.argmax())
            said = {"exact": f"price {price}", "brute": "no line" if rich[state] else "a line"}
            counts = size * states.size, size * int(wrong.sum())
            yield Cases(*counts, board, f"{seat}'s line", said, None, (seat, state))
