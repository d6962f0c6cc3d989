"""The lists of weights that engines give: what is wrong with one, and a number for each."""

import math
from hashlib import blake2b

import msgspec
import numpy as np

from ..engines.values import values_of
from ..truth.results import Array
from ..values.mixes import Mixes

NO_MIX = 0  # the number of a list that is no mix at all
LIGHTEST = 2.0**-1000  # a weight must not vanish in scaling: after enough ties its bid is drawn

_floats = msgspec.json.Decoder(list[float]).decode


def read_weights(text: bytes, purse: int) -> Array | str:
    """The weights, with the heaviest at least 1/2 and below 1. Or the cause of the fault."""
    try:
        weights = np.array(_floats(text))
    except ValueError:
        if not text.startswith(b"["):
            return "weights_not_a_list"
        is_number = all(map(_is_a_number, values_of(text)))
        return "weight_not_finite" if is_number else "weight_not_a_number"
    if len(weights) != purse + 1:
        return "wrong_number_of_weights"
    if weights.min() < 0:
        return "weight_negative"
    if not weights.any():
        return "weights_all_zero"
    scaled = np.ldexp(weights, -math.frexp(weights.max())[1])  # exact, and no sum can overflow
    return np.maximum(scaled, LIGHTEST * (weights > 0))


def _is_a_number(value: object) -> bool:
    """JSON has no NaN or infinity, so those arrive as text."""
    is_spelt = isinstance(value, str) and value.lower().lstrip("-") in ("nan", "inf", "infinity")
    return is_spelt or type(value) in (int, float)


def _digest(data: bytes) -> bytes:
    return blake2b(data, digest_size=16).digest()


class WeightLists:
    """Each different list is read and kept once, since many states have the same."""

    def __init__(self) -> None:
        self._lists: list[Array] = [np.zeros(0)]
        self._read: dict[tuple[bytes, int], int | str] = {}
        self._by_shares: dict[bytes, int] = {}

    def __getitem__(self, number: int) -> Array:
        return self._lists[number]

    def number(self, text: bytes, purse: int) -> int | str:
        """Or the cause of its fault."""
        if (key := (_digest(text), purse)) not in self._read:
            weights = read_weights(text, purse)
            self._read[key] = weights if isinstance(weights, str) else self._kept(weights)
        return self._read[key]

    def _kept(self, weights: Array) -> int:
        """The same mix at another scale has the same number."""
        shares = _digest((weights / weights.sum() + 0.0).tobytes())  # -0.0 + 0.0 is 0.0
        if (number := self._by_shares.setdefault(shares, len(self._lists))) == len(self._lists):
            self._lists.append(weights)
        return number

    def shares(self, number: int) -> list[float]:
        """Adding up to 1."""
        return (self[number] / self[number].sum()).tolist()

    def mixes(self, states: Array, numbers: Array) -> Mixes:
        lists = list(map(self._lists.__getitem__, numbers.tolist()))
        sizes, weights = np.array(list(map(len, lists))), np.concatenate(lists)
        made = np.flatnonzero(weights)
        mix_of = np.repeat(np.arange(len(sizes)), sizes)[made]
        bids = (made - (sizes.cumsum() - sizes)[mix_of]).astype(np.int32)
        return Mixes(states, mix_of, bids, weights[made], np.ones(len(made), np.int8))
