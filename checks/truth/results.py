"""A result for one seat on every board in every state. Boards with equal results share a row."""

from collections.abc import Callable, Iterable

import numpy as np

from ...solvers.brute.table import Array, Table, alike
from ..model.terms import DRAW, WIN

ONE = 1 << 30  # a win, where a score is a whole number
STATES_AT_ONCE = 1 << 15  # so that the arrays of one step stay in a processor's cache


def distinct(numbers: Array) -> tuple[Array, Array]:
    """The different ones among some small whole numbers, and each number's place among those."""
    present = np.bincount(numbers.ravel()) > 0
    return np.flatnonzero(present), (np.cumsum(present) - 1)[numbers]


class Results:
    """`results[board][state]` is LOSS, DRAW or WIN."""

    def __init__(self, table: Table) -> None:
        self._table, self.at = table, table.at  # `at` takes boards and states, broadcast

    def __getitem__(self, boards: int | Array) -> Array:
        return self._table[boards]

    def on(self, board: int) -> bytes:
        """By state. Plain Python reads bytes far sooner than an array."""
        return self._table.keys[int(self._table.row_of.item(board))]

    def set_least(self, boards: Array, states: Array, results: Array) -> None:
        """Each of those states gets the least of the results that are given for it."""
        changed, places = distinct(boards)
        rows = self[changed]
        if results.shape == rows.shape:  # a row for each board, with all its states in order
            rows[places.ravel()] = results
        else:
            cells = (places * rows.shape[1] + states).ravel()
            rows.put(cells, WIN)
            np.minimum.at(rows.reshape(-1), cells, results.ravel())
        self._table.row_of[changed] = list(map(self._table.number, rows))

    def copy(self) -> "Results":
        return self._of_rows(self._table.rows, self._table.row_of)

    def totals(self) -> Array:
        """By board, the sum over its states: the more, the better for the seat."""
        return self._table.rows.sum(axis=1, dtype=np.int64)[self._table.row_of]

    def least(self, boards: Array, first: Array, last: Array) -> Array:
        """The least result in the states from `first` to `last`, broadcast."""
        if first is last:
            return self.at(boards, first)
        rows, place = self.rows_of(boards)
        states = np.arange(rows.shape[1], dtype=np.int32)
        starts = place * len(states) + first
        goals_met = np.zeros(starts.shape, np.int8)
        for goal in (DRAW, WIN):
            # A goal is met if the next state that falls short of it lies beyond the last one.
            short = np.where(rows < goal, states, len(states))
            next_short = np.minimum.accumulate(short[:, ::-1], axis=1)[:, ::-1]
            goals_met += next_short.take(starts) > last
        return goals_met

    def count_at_most(self, result: Array, boards: Array, first: Array, last: Array) -> Array:
        """How many of the states from `first` to `last` have no more than a result, broadcast."""
        if first is last:
            return self.at(boards, first) <= result
        rows, place = self.rows_of(boards)
        up_to = np.zeros((WIN + 1, len(rows), rows.shape[1] + 1), np.int32)
        up_to[:, :, 1:] = np.cumsum(rows <= np.arange(WIN + 1)[:, None, None], axis=2)
        return up_to[result, place, last + 1] - up_to[result, place, first]

    def worst_of(self, boards: Array) -> "Results":
        """Results by row of `boards`: in each state, the least among the boards of that row."""
        rows = np.sort(self._table.row_of[boards])
        first, group = alike(rows)
        return self._of_rows(self._table.rows[rows[first]].min(axis=1), group)

    def per_board(self, work: Callable[[Array], Iterable[Array]]) -> Callable[[Array], list[Array]]:
        """A function that gives each board what `work` makes of its results.

        `work` takes several boards' results at once, and never sees equal results twice.
        """
        done: dict[int, Array] = {}
        step = max(STATES_AT_ONCE // self._table.rows.shape[1], 1)

        def for_boards(boards: Array) -> list[Array]:
            rows: list[int] = self._table.row_of[boards].tolist()
            new = list(set(rows).difference(done))
            for some in (new[first : first + step] for first in range(0, len(new), step)):
                done.update(dict(zip(some, work(self._table.rows[some]), strict=True)))
            return [done[row] for row in rows]

        return for_boards

    def rows_of(self, boards: Array) -> tuple[Array, Array]:
        """The different rows of some boards, and each board's place among them."""
        numbers, places = distinct(self._table.row_of[boards])
        return self._table.rows[numbers], places

    @staticmethod
    def _of_rows(rows: Array, row_of: Array) -> "Results":
        table = Table(len(row_of), rows.shape[1])
        table.row_of[:] = np.array(list(map(table.number, rows)))[row_of]
        return Results(table)
