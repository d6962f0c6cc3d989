"""What the exact solver returns. It stands apart so that reading it does not import sympy."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from ..rules import Payment, Seat


class Valuation(NamedTuple):
    """Board n has the price and bid `quotes[place_of[n]]`, as shares of all the money."""

    quotes: list[tuple[Fraction, Fraction]]
    place_of: list[int]


@dataclass(frozen=True)
class Solution:
    boards: list[str]
    valuations: dict[tuple[Payment, Seat], Valuation]
    least_purses: dict[Seat, list[int]]  # empty unless prices decide every state
