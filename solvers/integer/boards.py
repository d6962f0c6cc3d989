"""The reachable boards as strings, found breadth first from the empty one."""

from collections.abc import Callable, Hashable
from functools import cache, cached_property
from typing import TypeVar

from msgspec import UNSET

from ..rules import SEATS, Rules, Seat

Value = TypeVar("Value", bound=Hashable)
# The winner, and the kinds of board after a mark by X and by O.
Kind = tuple[Seat | None, frozenset[int], frozenset[int]]


def threes_in_a_row(rows: int, columns: int) -> list[tuple[int, ...]]:
    return [
        tuple((row + step * down) * columns + column + step * right for step in range(3))
        for row in range(rows)
        for column in range(columns)
        for down, right in ((0, 1), (1, 0), (1, 1), (1, -1))
        if row + 2 * down < rows and 0 <= column + 2 * right < columns
    ]


class Game:
    """Boards are numbered so that every move leads to a higher number."""

    def __init__(self, rules: Rules) -> None:
        lines = threes_in_a_row(rules.rows, rules.columns) if rules.lines is UNSET else rules.lines
        lines_through = [[line for line in lines if cell in line] for cell in range(rules.cells)]
        self.boards = ["." * rules.cells]
        self.winners: list[Seat | None] = [None]
        self.squares: list[list[int]] = []  # empty on a finished board
        self.moves: dict[Seat, list[list[int]]] = {seat: [] for seat in SEATS}

        numbers: dict[str, int] = {}
        for board, winner in zip(self.boards, self.winners, strict=True):  # both grow as we go
            free = [] if winner else [square for square, mark in enumerate(board) if mark == "."]
            self.squares.append(free)
            for seat in SEATS:
                moves: list[int] = []
                for square in free:
                    after = board[:square] + seat + board[square + 1 :]
                    if after not in numbers:
                        numbers[after] = len(self.boards)
                        self.boards.append(after)
                        made = _has_line(after, seat, lines_through[square])
                        self.winners.append(seat if made else None)
                    moves.append(numbers[after])
                self.moves[seat].append(moves)

    def fold(
        self,
        seat: Seat,
        finished: Callable[[Seat | None], Value],
        auction: Callable[[list[Value], list[Value]], Value],
    ) -> tuple[list[Value], list[int]]:
        """Value every board from the values after the seat's own moves and after the other's.

        Returns the different values, and for each board its place among them.
        """
        values: list[Value] = []

        @cache
        def place(value: Value) -> int:
            values.append(value)
            return len(values) - 1

        @cache
        def settle(own: frozenset[int], other: frozenset[int]) -> int:
            return place(auction([values[at] for at in own], [values[at] for at in other]))

        kinds, kind_of = self._kinds
        by_kind: list[int] = []
        for winner, *moves in kinds:
            x, o = (frozenset(by_kind[kind] for kind in after) for after in moves)
            own, other = (x, o) if seat == "X" else (o, x)
            by_kind.append(settle(own, other) if own else place(finished(winner)))
        return values, [by_kind[kind] for kind in kind_of]

    @cached_property
    def _kinds(self) -> tuple[list[Kind], list[int]]:
        """Boards with the same game tree below them are of one kind. Later kinds come first."""
        kinds: dict[Kind, int] = {}
        kind_of = [0] * len(self.boards)
        for board in reversed(range(len(self.boards))):
            x, o = (frozenset(kind_of[after] for after in self.moves[s][board]) for s in SEATS)
            kind_of[board] = kinds.setdefault((self.winners[board], x, o), len(kinds))
        return list(kinds), kind_of


def _has_line(board: str, seat: Seat, lines: list[tuple[int, ...]]) -> bool:
    for line in lines:
        for cell in line:
            if board[cell] != seat:
                break
        else:
            return True
    return False
