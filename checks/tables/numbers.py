"""Numbers and empty cells, as people, spreadsheets, pandas, numpy and R write them."""

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

EMPTY = ("", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "none", "null")
YES_OR_NO = {"true": "1", "false": "0", "yes": "1", "no": "0"}
INFINITY = ("inf", "+inf", "infinity", "\u221e")
# Nobody rounds more numbers than this by hand, or to more significant digits.
MOST_NUMBERS_BY_HAND, MOST_DIGITS_BY_HAND = 50, 4

_FRACTION = re.compile(r"([+-]?\d{1,400}) ?/ ?(0*[1-9]\d{0,400})", re.ASCII)
_DECIMAL = re.compile(
    r"(?=[+-]?[.,]?\d)([+-]?)(\d{0,400})(?:[.,](\d{0,400}))?(?:e([+-]?\d{1,3}))? ?(%?)", re.ASCII
)


class Number(NamedTuple):
    value: Fraction
    unit: Fraction = Fraction(0)  # of its last digit. 0 for a fraction such as 133/256.
    digits: int = 0  # significant ones

    @property
    def has_decimals(self) -> bool:
        return 0 < self.unit < 1


def tidy(typed: str) -> str:
    """A spreadsheet needs ' before a cell that it must not work out."""
    return " ".join(typed.lower().removeprefix("'").split())


def is_empty(typed: str) -> bool:
    return tidy(typed) in EMPTY


def read_number(typed: str) -> Number | None:
    """A fraction, a decimal or a percentage."""
    if fraction := _FRACTION.fullmatch(text := tidy(typed)):
        return Number(Fraction(int(fraction[1]), int(fraction[2])))
    if not (parts := _DECIMAL.fullmatch(text)):
        return None
    sign, whole, decimals, exponent, percent = parts.groups("")
    unit = Fraction(10) ** (int(exponent or 0) - len(decimals) - 2 * len(percent))
    return Number(int(sign + whole + decimals) * unit, unit, len((whole + decimals).lstrip("0")))


def could_be_a_claim(typed: str) -> bool:
    return bool(read_number(typed)) or tidy(typed) in (*INFINITY, *YES_OR_NO)


class Rounding(NamedTuple):
    """How a program has rounded a column: to so many decimals, or so many significant digits.

    Programs drop zeros at the end, so the column's longest numbers show how it was rounded. Beside
    0.359375, a 0.5 stands for 0.500000.
    """

    unit: Fraction
    digits: int

    @staticmethod
    def of(column: Iterable[Number]) -> "Rounding | None":
        """None if the column has no decimals, or may have been rounded by hand, cell by cell."""
        decimals = [number for number in column if number.has_decimals]
        digits = max((number.digits for number in decimals), default=0)
        if len(decimals) <= MOST_NUMBERS_BY_HAND and digits <= MOST_DIGITS_BY_HAND:
            return None
        return Rounding(min(number.unit for number in decimals), digits)

    def unit_at(self, true_value: Fraction) -> Fraction:
        """The unit of the last digit kept, whether it rounds to decimals or significant digits."""
        unit = self.unit
        while true_value >= unit * 10**self.digits:
            unit *= 10
        return unit


def slack(number: Number, rounding: Rounding | None, true_value: Fraction) -> Fraction:
    """How far a number may be from the true value: half a unit of its last digit."""
    if rounding:
        return min(number.unit, rounding.unit_at(true_value)) / 2
    return number.unit / 2 if number.has_decimals else Fraction(0)
