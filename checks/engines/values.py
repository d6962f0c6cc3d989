"""A list from a reply as small integers. What is not a proper value gets a code, never a clamp."""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
import numpy as np

from ..model.finding import Said
from ..model.terms import RESULTS
from ..model.text import one_line
from ..truth.results import Array

NEGATIVE, NOT_A_VALUE, RAISED = -1, -2, -3
TOO_LARGE = 2**15 - 1  # above any pot

_whole_numbers = msgspec.json.Decoder(list[int]).decode
_items = msgspec.json.Decoder(list[msgspec.Raw]).decode


class Column(NamedTuple):
    codes: Array
    text: bytes  # the JSON list
    lossy: bool  # whether it takes the text to tell what the engine said


def _whole(value: Any) -> int:
    if type(value) is int or (type(value) is float and value.is_integer()):
        return min(max(int(value), NEGATIVE), TOO_LARGE)
    return NOT_A_VALUE


_CODE: dict[str, Callable[[Any], int]] = {
    "bids": _whole,
    "squares": _whole,
    "spend": lambda value: (
        int(value) if value in (True, False) else 1 if value is None else NOT_A_VALUE
    ),
    "outcomes": lambda value: RESULTS.index(value) if value in RESULTS else NOT_A_VALUE,
    "price": lambda _: NOT_A_VALUE,  # read from the text, since it is a fraction
}


def column(name: str, text: bytes) -> Column:
    """Raises ValueError unless the text is a JSON list."""
    return (_recent_short if len(text) < 4096 else _recent_long)(name, text)


def _column(name: str, text: bytes) -> Column:
    if name == "weights":  # lists, which `dice/weights.py` reads from the text
        return Column(np.zeros(len(items_of(text)), np.int16), text, lossy=True)
    codes = None
    if _CODE[name] is _whole:
        with suppress(ValueError, OverflowError):  # the usual case, a list of plain integers
            numbers = np.fromiter(_whole_numbers(text), np.int64)
            codes = np.minimum(np.maximum(numbers, NEGATIVE), TOO_LARGE)
    if codes is None:
        codes = np.array(list(map(_CODE[name], values_of(text))), np.int64)
    lossy = bool(((codes < 0) | (codes == TOO_LARGE)).any())
    return Column(codes.astype(np.int16), text, lossy)


# Engines give the same list for many boards. Two caches keep the memory for that bounded.
_recent_short, _recent_long = lru_cache(2048)(_column), lru_cache(128)(_column)


def items_of(text: bytes) -> list[bytes]:
    """Those of a JSON list, each as its text."""
    return list(map(bytes, _items(text)))


def values_of(text: bytes) -> list[Any]:
    if not text.startswith(b"["):
        raise ValueError("not a list")
    return json.loads(text.decode(errors="replace"), parse_int=_integer)


def _integer(digits: str) -> int | float:
    return int(digits) if len(digits) < 100 else float(digits)


def shown(value: Any) -> Said:
    """A value as a report can hold it."""
    if isinstance(value, str):
        return one_line(value, 80)
    if value is None or (isinstance(value, int | float) and abs(value) < 2**63):
        return value
    return one_line(json.dumps(value), 80)
