"""The rules as plain data: all that the three solvers have in common."""

from dataclasses import dataclass
from typing import Literal

Seat = Literal["X", "O"]
TieRule = Literal["o", "x", "advantage", "alternate", "unknown"]
Payment = Literal["richman", "poorman"]
FullBoard = Literal["draw", "richer"]

SEATS: tuple[Seat, Seat] = ("X", "O")
OTHER: dict[Seat, Seat] = {"X": "O", "O": "X"}


@dataclass(frozen=True)
class Rules:
    pot: int = 512
    ties: TieRule = "o"
    payment: Payment = "richman"
    min_bid: int = 0
    full_board: FullBoard = "draw"
    rows: int = 3
    columns: int = 3
    # For generated games only. Otherwise each solver finds the threes in a row itself.
    lines: tuple[tuple[int, ...], ...] | None = None

    @property
    def cells(self) -> int:
        return self.rows * self.columns

    @property
    def has_token(self) -> bool:
        return self.ties in ("advantage", "alternate")

    @property
    def priced(self) -> bool:
        """Whether prices are whole coins, and comparing a purse with them decides every state."""
        return (
            self.ties in ("o", "x")
            and (self.payment, self.min_bid, self.full_board) == ("richman", 0, "draw")
            and self.pot > 0
            and self.pot % 2**self.cells == 0
        )

    @property
    def views(self) -> list[tuple[Seat, bool]]:
        """Each (seat, lucky) to solve for. Unknown ties go a lucky seat's way, else against it."""
        luck = (False, True) if self.ties == "unknown" else (False,)
        return [(seat, lucky) for seat in SEATS for lucky in luck]
