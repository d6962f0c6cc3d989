"""The reachable boards, numbered by their count of marks. Board 0 is the empty one."""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

import numpy as np

from ...solvers.brute.tree import DIGIT, NO_MOVE, Tree, lines_of
from ...solvers.rules import Rules, Seat
from .results import Array

EMPTY_BOARD = 0
NO_BOARD = NO_MOVE


class Boards:
    def __init__(self, rules: Rules, tree: Tree) -> None:
        self._rules, self._tree = rules, tree
        self.size: int = tree.size
        self.names: list[str] = tree.names
        self.numbers: dict[str, int] = tree.numbers
        self.is_open: Array = tree.is_open
        self.layers: list[Array] = tree.layers  # the open boards, by their count of marks
        self.marks: Array = tree.depth  # how many each board has
        self.lines: list[list[int]] = [line.tolist() for line in lines_of(rules)]
        self.moves = tree.moves
        self.by_square = tree.children  # by seat, board and square: the board made, or NO_BOARD
        self.children = lru_cache(1 << 15)(self._children_of)

    def goes_on(self, name: str) -> bool:
        return self.is_open.item(self.numbers[name])

    def _children_of(self, name: str, seat: Seat) -> list[tuple[int, int]]:
        """Each square that the seat can take, with the board that its mark there makes."""
        made: list[int] = self.by_square[seat][self.numbers[name]].tolist()
        return [(square, board) for square, board in enumerate(made) if board != NO_BOARD]

    def parents(self, name: str) -> Iterator[tuple[int, str]]:
        """Each board that has one mark fewer, with that mark."""
        for square, mark in enumerate(name):
            earlier = f"{name[:square]}.{name[square + 1 :]}"
            if mark != "." and earlier in self.numbers:
                yield self.numbers[earlier], mark

    def has_line(self, seat: Seat) -> Array:
        return self._tree.winner == DIGIT[seat]

    def after(self, seat: Seat, boards: Array | int, squares: Array | int) -> Array:
        """The boards that the seat's mark makes. NO_BOARD where a square is not a free one."""
        cells, children = self._rules.cells, self._children[seat]
        columns = np.minimum(np.asarray(squares).astype(np.uint16), cells).astype(np.intp)
        return children.take(columns + boards * (cells + 1))

    @cached_property
    def _children(self) -> dict[Seat, Array]:
        """With one spare column, which takes every square that is off the board."""
        return {
            seat: np.column_stack([children, np.full(self.size, NO_BOARD, np.int32)])
            for seat, children in self.by_square.items()
        }

    def symmetries(self) -> list[Array]:
        """For each turn and reflection of the grid, what each board becomes, or NO_BOARD."""
        grid = np.arange(self._rules.cells).reshape(self._rules.rows, self._rules.columns)
        turned = [np.rot90(side, turns) for side in (grid, grid.T) for turns in range(4)]
        orders = [image.ravel() for image in turned if image.shape == grid.shape]
        lines = set(map(frozenset, self.lines))
        kept = [o for o in orders if {frozenset(o[line].tolist()) for line in self.lines} == lines]
        return self._numbers_of(self._tree.marks[:, order] for order in kept)

    def colours_swapped(self) -> Array:
        return self._numbers_of([np.array([0, 2, 1], np.int8)[self._tree.marks]])[0]

    def _numbers_of(self, images: Iterable[Array]) -> list[Array]:
        weights = 3 ** np.arange(self._rules.cells, dtype=np.int32)
        number_of = np.full(3**self._rules.cells, NO_BOARD, np.int32)
        number_of[self._tree.marks @ weights] = np.arange(self.size)
        return [number_of[marks @ weights] for marks in images]
