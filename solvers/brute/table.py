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
        self._numbers: dict[bytes, int] = {}

    @property
    def rows(self) -> Array:
        return self._rows[: len(self._numbers)]

    def __getitem__(self, boards: int | Array) -> Array:
        return self._rows[self.row_of[boards]]

    def at(self, boards: Array, states: Array) -> Array:
        """One result for each pair, broadcast."""
        return self._rows.take(self.row_of[boards] * self._rows.shape[1] + states)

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
        return self._numbers[key]


def alike(*columns: Array) -> tuple[Array, Array]:
    """Group the places at which all columns are equal: each group's first, each place's group."""
    keys = np.ascontiguousarray(np.column_stack(columns), np.int32)
    packed = keys.view(f"V{keys.shape[1] * 4}").ravel()
    _, first, group = np.unique(packed, return_index=True, return_inverse=True)
    return first, group
