"""The price of a seat's line, in whole coins.

It is 0 with the line made and the whole pot on any other finished board. Elsewhere it lies
halfway between the cheapest board that the seat can make and the dearest that the other can.
The bid is half the gap between the two.
"""

from typing import NamedTuple

from ..rules import OTHER, Seat
from .boards import Game


class Quotes(NamedTuple):
    """By board number. A finished board has bid 0 and square -1."""

    prices: list[int]
    bids: list[int]
    squares: list[int]


def half(coins: int) -> int:
    if coins % 2:
        raise ArithmeticError(f"half of {coins} coins would have to be rounded")
    return coins // 2


def quote(game: Game, seat: Seat, pot: int) -> Quotes:
    prices = [0 if winner == seat else pot for winner in game.winners]
    bids, squares = [0] * len(prices), [-1] * len(prices)
    for board in reversed(range(len(prices))):
        if game.squares[board]:
            own = [prices[after] for after in game.moves[seat][board]]
            low = min(own)
            high = max([prices[after] for after in game.moves[OTHER[seat]][board]])
            bids[board] = half(high - low)
            prices[board] = low + bids[board]
            squares[board] = game.squares[board][own.index(low)]
    return Quotes(prices, bids, squares)


def least_purse(price: int, pot: int, wins_ties: bool) -> int:
    """The fewest coins that force the line, or pot + 1 if none do."""
    if price == 0:  # the line is made
        return 0
    return price if wins_ties and price < pot else price + 1
