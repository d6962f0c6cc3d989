"""The auction with real bids, stated as two conditions and solved by sympy.

All money is 1 before the auction. A seat that holds exactly its price does not mind who wins:
if it pays the bid, its share of what is left is the price of the cheapest board it can make, and
if the other wins, that of the dearest board the other can make. `bank` is the share of a payment
that leaves the game: 0 under richman, 1 under poorman.

Where the loser pays too, the worst win is against a bid of nothing, and the worst loss against a
bid just above its own. There it may be cheaper to bid all that the other has, and never lose.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any

import sympy  # pyright: ignore[reportMissingTypeStubs]

algebra: Any = sympy  # sympy's own annotations are too partial for strict checking

PRICE, BID, LOW, HIGH = algebra.symbols("price bid low high")


@cache
def recurrences(bank: int, both_pay: bool, /) -> list[tuple[Any, Any]]:
    """For each way to bid: the price and the bid, as expressions in LOW and HIGH."""
    loser_pays = int(both_pay)
    win = (PRICE - BID) - LOW * (1 - bank * BID)
    lose = (PRICE + (1 - bank - loser_pays) * BID) - HIGH * (1 - bank * BID * (1 + loser_pays))
    cannot_lose = BID - (1 - PRICE)
    others = [lose, cannot_lose] if loser_pays else [lose]
    return [next(iter(algebra.linsolve([win, other], [PRICE, BID]))) for other in others]


@cache
def settle(bank: int, both_pay: bool, low: Fraction, high: Fraction) -> tuple[Fraction, Fraction]:
    """The price and the bid between two given prices, by the cheaper way to bid."""
    ways = _as_function(bank, both_pay)(low, high)
    return min((Fraction(*price), Fraction(*bid)) for price, bid in ways)


@cache
def _as_function(bank: int, both_pay: bool) -> Callable[[Fraction, Fraction], Any]:
    """The recurrences in plain Python, which is far quicker than substitution.

    Each formula is a numerator and a denominator, or a factor such as 1/2 would become a float.
    """
    ways = [[formula.as_numer_denom() for formula in way] for way in recurrences(bank, both_pay)]
    return algebra.lambdify([LOW, HIGH], ways, modules="math")
