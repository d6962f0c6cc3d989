"""The reachable boards as strings, found breadth first from the empty one."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from msgspec import UNSET

from ..rules import OTHER, SEATS, Rules, Seat

Value = TypeVar("Value", bound=Hashable)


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
        places: dict[Value, int] = {}

        def place(value: Value) -> int:
            if value not in places:
                places[value] = len(values)
                values.append(value)
            return places[value]

        ends = {winner: place(finished(winner)) for winner in (*SEATS, None)}
        place_of = [ends[winner] for winner in self.winners]
        seen: dict[tuple[frozenset[int], frozenset[int]], int] = {}
        for board in reversed(range(len(self.boards))):
            if self.squares[board]:
                own = frozenset(place_of[after] for after in self.moves[seat][board])
                other = frozenset(place_of[after] for after in self.moves[OTHER[seat]][board])
                if (own, other) not in seen:
                    value = auction([values[at] for at in own], [values[at] for at in other])
                    seen[own, other] = place(value)
                place_of[board] = seen[own, other]
        return values, place_of


def _has_line(board: str, seat: Seat, lines: list[tuple[int, ...]]) -> bool:
    for line in lines:
        for cell in line:
            if board[cell] != seat:
                break
        else:
            return True
    return False
