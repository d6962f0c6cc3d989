"""The reachable boards as rows of digits, grown a whole layer at a time."""

from functools import cached_property

import numpy as np
from msgspec import UNSET
from numpy.lib.stride_tricks import sliding_window_view

from ..rules import SEATS, Rules, Seat
from .table import Array

DIGIT: dict[Seat, int] = {"X": 1, "O": 2}  # 0 is an empty cell
NO_MOVE = -1


def lines_of(rules: Rules) -> list[Array]:
    if rules.lines is not UNSET:
        return [np.array(line) for line in rules.lines]
    grid = np.arange(rules.cells).reshape(rules.rows, rules.columns)
    offsets = range(-rules.rows, rules.columns)
    slants = [side.diagonal(offset) for side in (grid, np.fliplr(grid)) for offset in offsets]
    runs: list[Array] = [*grid, *grid.T, *slants]
    return [line for run in runs if len(run) >= 3 for line in sliding_window_view(run, 3)]


class Tree:
    """Boards are numbered by their count of marks. Board 0 is the empty one."""

    def __init__(self, rules: Rules) -> None:
        lines = lines_of(rules)
        weights = 3 ** np.arange(rules.cells)
        marks: list[Array] = []
        winners: list[Array] = []
        children: list[Array] = []
        self.layers: list[Array] = []  # the open boards, by their count of marks

        codes: Array = np.zeros(1, np.int64)
        start = 0
        while codes.size:
            digits = (codes[:, None] // weights % 3).astype(np.int8)
            winner = np.zeros(len(codes), np.int8)
            for line in lines:
                winner |= np.bitwise_and.reduce(digits[:, line], axis=1)
            free = (digits == 0) & (winner == 0)[:, None]
            boards, squares = np.nonzero(free)
            made = [codes[boards] + DIGIT[seat] * weights[squares] for seat in SEATS]
            following, places = np.unique(np.concatenate(made), return_inverse=True)
            child = np.full((2, *digits.shape), NO_MOVE, np.int32)
            child[:, boards, squares] = start + len(codes) + places.reshape(2, -1)
            if boards.size:
                self.layers.append(start + np.flatnonzero(free.any(axis=1)))
            marks.append(digits)
            winners.append(winner)
            children.append(child)
            start, codes = start + len(codes), following

        self.size = start
        self.marks: Array = np.concatenate(marks)
        self.depth: Array = np.count_nonzero(self.marks, axis=1)
        self.winner: Array = np.concatenate(winners)
        self.is_open: Array = (self.winner == 0) & (self.depth < rules.cells)
        # children[seat][board, square] is the board after that mark, or NO_MOVE.
        by_seat: Array = np.concatenate(children, axis=1)
        self.children: dict[Seat, Array] = {"X": by_seat[0], "O": by_seat[1]}

    def moves(self, seat: Seat, boards: Array) -> Array:
        """The boards that the seat can make, a row for each of some open boards of one layer."""
        children = self.children[seat][boards]
        return children[children != NO_MOVE].reshape(len(boards), -1)

    @cached_property
    def names(self) -> list[str]:
        letters = np.array([".", "X", "O"])[self.marks]
        return letters.view(f"U{self.marks.shape[1]}").ravel().tolist()

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}
