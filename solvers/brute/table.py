"""A result for every board and state, with equal rows stored once."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

LOSS, DRAW, WIN = 0, 1, 2


class Table:
    """`table[board][state]` is LOSS, DRAW or WIN."""

    def __init__(self, boards: int, states: int) -> None:
        self.row_of: Array = np.zeros(boards, np.intp)
        self._rows: Array = np.empty((16, states), np.int8)
        self.keys: list[bytes] = []  # each row as bytes
        self._numbers: dict[bytes, int] = {}
        self._covers: dict[tuple[int, int], bool] = {}

    @property
    def rows(self) -> Array:
        return self._rows[: len(self._numbers)]

    def __getitem__(self, boards: int | Array) -> Array:
        return self._rows[self.row_of[boards]]

    def at(self, boards: Array, states: Array) -> Array:
        """One result for each pair, broadcast."""
        return self._rows.take(self.row_of.take(boards) * self._rows.shape[1] + states)

    def number(self, row: Array) -> int:
        """The row's number, after storing it if it is new."""
        key = row.astype(np.int8, copy=False).tobytes()
        if key not in self._numbers:
            count = len(self._numbers)
            if count == len(self._rows):
                grown = np.empty((2 * count, self._rows.shape[1]), np.int8)
                grown[:count] = self._rows
                self._rows = grown
            self._rows[count] = row
            self._numbers[key] = count
            self.keys.append(key)
        return self._numbers[key]

    def unbeaten(self, rows: list[int], *, lowest: bool = False) -> frozenset[int]:
        """Those of some rows than which no other is as high, or as low, in every state."""

        def beats(one: int, other: int) -> bool:
            pair = (other, one) if lowest else (one, other)
            if pair not in self._covers:
                self._covers[pair] = bool((self._rows[pair[0]] >= self._rows[pair[1]]).all())
            return self._covers[pair]

        kept: list[int] = []
        for row in set(rows):
            if not any(beats(other, row) for other in kept):
                kept = [row, *(other for other in kept if not beats(row, other))]
        return frozenset(kept)


def alike(*columns: Array) -> tuple[Array, Array]:
    """Group the places at which all columns are equal: each group's first, each place's group."""
    keys = np.ascontiguousarray(np.column_stack(columns), np.int32)
    packed = keys.view(f"V{keys.shape[1] * 4}").ravel()
    _, first, group = np.unique(packed, return_index=True, return_inverse=True)
    return first, group
