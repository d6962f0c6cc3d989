"""A result for every board and state. A "row" is one board's results, and is stored only once."""

from collections.abc import Iterable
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
        self._at_least: dict[tuple[int, int], bool] = {}  # pairs of rows already compared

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
        number = self._numbers.setdefault(key, len(self.keys))
        if number == len(self.keys):
            if number == len(self._rows):
                full, self._rows = self._rows, np.empty((2 * number, len(row)), np.int8)
                self._rows[:number] = full
            self._rows[number] = row
            self.keys.append(key)
        return number

    def undominated(self, rows: Iterable[int], *, lowest: bool = False) -> frozenset[int]:
        """The rows that no other row dominates, by being at least as high in every state.

        Of 0 1 2, 0 1 1 and 1 1 1 the second is dropped. With `lowest`, low rows dominate.
        """

        def dominates(one: int, other: int) -> bool:
            pair = (other, one) if lowest else (one, other)
            if pair not in self._at_least:
                self._at_least[pair] = bool((self._rows[pair[0]] >= self._rows[pair[1]]).all())
            return self._at_least[pair]

        kept: list[int] = []
        for row in set(rows):
            if not any(dominates(other, row) for other in kept):
                kept = [row, *(other for other in kept if not dominates(row, other))]
        return frozenset(kept)


def alike(*columns: Array) -> tuple[Array, Array]:
    """Group equal entries. For 7 5 7 it gives each group's first index, 1 0, and the groups, 1 0 1.

    With several columns, entries must be equal in all of them.
    """
    keys = np.ascontiguousarray(np.column_stack(columns), np.int32)
    packed = keys.view(f"V{keys.shape[1] * 4}").ravel()
    _, first, group = np.unique(packed, return_index=True, return_inverse=True)
    return first, group
