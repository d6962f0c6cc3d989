"""The auction with real bids, stated as two conditions and solved by sympy.

All money is 1 before the auction. A seat that holds exactly its price does not mind who wins:
if it pays the bid, its share of what is left is the price of the cheapest board it can make, and
if the other wins, that of the dearest board the other can make. `BANK` is the share of a payment
that leaves the game: 0 under richman, 1 under poorman.

Where the loser pays too, the worst win is against a bid of nothing, and the worst loss against a
bid just above its own. There it may be cheaper to bid all that the other has, and never lose.
"""

from fractions import Fraction
from functools import cache
from typing import Any

import sympy  # pyright: ignore[reportMissingTypeStubs]

algebra: Any = sympy  # sympy's own annotations are too partial for strict checking

PRICE, BID, LOW, HIGH, BANK = algebra.symbols("price bid low high bank")


Terms = list[tuple[tuple[int, int], int]]  # powers of LOW and HIGH, and a whole coefficient


@cache
def recurrences(bank: int, both_pay: bool = False) -> list[tuple[Any, Any]]:
    """For each way to bid: the price and the bid, as expressions in LOW and HIGH."""
    return [
        (algebra.cancel(price.xreplace({BANK: bank})), algebra.cancel(bid.xreplace({BANK: bank})))
        for price, bid in _solved(int(both_pay))
    ]


@cache
def _solved(loser_pays: int) -> list[tuple[Any, Any]]:
    win = (PRICE - BID) - LOW * (1 - BANK * BID)
    lose = (PRICE + (1 - BANK - loser_pays) * BID) - HIGH * (1 - BANK * BID * (1 + loser_pays))
    cannot_lose = BID - (1 - PRICE)
    others = [lose, cannot_lose] if loser_pays else [lose]
    return [next(iter(algebra.linsolve([win, other], [PRICE, BID]))) for other in others]


@cache
def settle(bank: int, both_pay: bool, low: Fraction, high: Fraction) -> tuple[Fraction, Fraction]:
    """The price and the bid between two given prices, by the cheaper way to bid."""

    def value(top: Terms, bottom: Terms) -> Fraction:
        return _evaluate(top, low, high) / _evaluate(bottom, low, high)

    return min((value(*price), value(*bid)) for price, bid in _terms(bank, both_pay))


@cache
def _terms(bank: int, both_pay: bool) -> list[list[list[Terms]]]:
    """Each formula's numerator and denominator, since Fraction is far quicker than substitution."""

    def terms(part: Any) -> Terms:
        polynomial = algebra.Poly(part, LOW, HIGH, domain="ZZ")
        return [(powers, int(factor)) for powers, factor in polynomial.terms()]

    return [
        [list(map(terms, formula.as_numer_denom())) for formula in way]
        for way in recurrences(bank, both_pay)
    ]


def _evaluate(terms: Terms, low: Fraction, high: Fraction) -> Fraction:
    return sum((factor * low**i * high**j for (i, j), factor in terms), Fraction(0))
