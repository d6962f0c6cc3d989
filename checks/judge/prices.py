"""Whether a claimed price is the true one."""

import re
from fractions import Fraction

_FRACTION = re.compile(r"\s*(\d{1,2000})\s*(?:/\s*(0*[1-9]\d{0,2000})\s*)?", re.ASCII)
_DECIMAL = re.compile(r"\s*\d*\.\d{1,400}\s*", re.ASCII)
# One step of either recurrence takes fewer operations than this, each rounds a share by 2^-53 at
# most, and no step enlarges an earlier error.
ROUNDINGS_FOR_A_MARK = 8


def is_price(claim: object, price: Fraction, cells: int) -> bool:
    """A fraction must be exact. A float may be off by what double precision can round away."""
    if isinstance(claim, str):
        if fraction := _FRACTION.fullmatch(claim):
            return Fraction(int(fraction[1]), int(fraction[2] or 1)) == price
        claim = float(claim) if _DECIMAL.fullmatch(claim) else None
    if isinstance(claim, bool) or not isinstance(claim, int | float) or not abs(claim) < 2:
        return False
    return abs(Fraction(claim) - price) <= Fraction(ROUNDINGS_FOR_A_MARK * cells, 2**53)
