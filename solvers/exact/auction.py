"""The auction with real bids, stated as two conditions and solved by sympy.

All money is 1 before the auction. A seat that holds exactly its price does not mind who wins:
if it pays the bid, its share of what is left is the price of the cheapest board it can make, and
if the other pays, that of the dearest board the other can make. `BANK` is the share of the bid
that leaves the game: 0 under richman, 1 under poorman.
"""

from fractions import Fraction
from functools import cache
from typing import Any

import sympy  # pyright: ignore[reportMissingTypeStubs]

algebra: Any = sympy  # sympy's own annotations are too partial for strict checking

PRICE, BID, LOW, HIGH, BANK = algebra.symbols("price bid low high bank")


@cache
def recurrence(bank: int) -> tuple[Any, Any]:
    """The price and the bid, as expressions in LOW and HIGH."""
    price, bid = (algebra.cancel(formula.xreplace({BANK: bank})) for formula in _solved())
    return price, bid


@cache
def _solved() -> tuple[Any, Any]:
    money_left = 1 - BANK * BID
    win_and_pay = (PRICE - BID) - LOW * money_left
    lose_and_be_paid = (PRICE + (1 - BANK) * BID) - HIGH * money_left
    (solution,) = algebra.linsolve([win_and_pay, lose_and_be_paid], [PRICE, BID])
    return solution


@cache
def settle(bank: int, low: Fraction, high: Fraction) -> tuple[Fraction, Fraction]:
    """The price and the bid between two given prices."""
    price, bid = (
        _evaluate(top, low, high) / _evaluate(bottom, low, high) for top, bottom in _terms(bank)
    )
    return price, bid


Terms = list[tuple[tuple[int, int], int]]  # powers of LOW and HIGH, and a whole coefficient


@cache
def _terms(bank: int) -> list[list[Terms]]:
    """Each formula's numerator and denominator, since Fraction is far quicker than substitution."""
    return [
        [
            [
                (powers, int(factor))
                for powers, factor in algebra.Poly(part, LOW, HIGH, domain="ZZ").terms()
            ]
            for part in formula.as_numer_denom()
        ]
        for formula in recurrence(bank)
    ]


def _evaluate(terms: Terms, low: Fraction, high: Fraction) -> Fraction:
    return sum((factor * low**i * high**j for (i, j), factor in terms), Fraction(0))
