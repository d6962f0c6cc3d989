"""The rules as plain data: all that the three solvers have in common.

This is also their one stored form, in reports, in baselines and in the greeting to an engine.
"""

from typing import Literal, cast, get_args

from msgspec import UNSET, Struct, UnsetType

Seat = Literal["X", "O"]
LevelRule = Literal[
    "o", "x", "advantage", "alternate", "unknown", "toss", "rebid", "last-loser", "last-winner"
]
TieRule = Literal[LevelRule, "richer,o", "richer,x", "richer,toss", "richer,rebid"]
Payment = Literal["richman", "poorman", "all-pay-richman", "all-pay-poorman"]
FullBoard = Literal["draw", "richer"]

SEATS: tuple[Seat, Seat] = ("X", "O")
OTHER: dict[Seat, Seat] = {"X": "O", "O": "X"}
CHOICES: dict[str, tuple[object, ...]] = {
    "ties": get_args(TieRule),
    "payment": get_args(Payment),
    "min_bid": (0, 1),
    "full_board": get_args(FullBoard),
}


class Rules(Struct, frozen=True, forbid_unknown_fields=True):
    pot: int = 512
    ties: TieRule = "o"
    payment: Payment = "richman"
    min_bid: int = 0
    full_board: FullBoard = "draw"
    rows: int = 3
    columns: int = 3
    # For generated games only. Otherwise each solver finds the threes in a row itself.
    lines: tuple[tuple[int, ...], ...] | UnsetType = UNSET

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise ValueError(f"{name} cannot be {getattr(self, name)!r}")

    @property
    def cells(self) -> int:
        return self.rows * self.columns

    @property
    def to_bank(self) -> bool:
        """Whether a payment leaves the game. Otherwise the other seat gets it."""
        return self.payment in ("poorman", "all-pay-poorman")

    @property
    def both_pay(self) -> bool:
        """Whether the loser of an auction pays its bid too."""
        return self.payment in ("all-pay-richman", "all-pay-poorman")

    @property
    def richer_wins_ties(self) -> bool:
        return self.ties.startswith("richer,")

    @property
    def level_ties(self) -> LevelRule:
        """The rule for a tie that the purses do not settle."""
        return cast("LevelRule", self.ties.removeprefix("richer,"))

    @property
    def rebids(self) -> bool:
        return self.level_ties == "rebid"

    @property
    def has_token(self) -> bool:
        return self.ties in ("advantage", "alternate", "last-loser", "last-winner")

    @property
    def ties_unknown(self) -> bool:
        return self.ties == "unknown"

    @property
    def tosses(self) -> bool:
        """Whether a coin settles ties in a game that is played, as it does for an unknown rule."""
        return self.level_ties in ("toss", "unknown")

    @property
    def favoured(self) -> Seat | None:
        """The seat that wins ties for being that seat, if the rule names one."""
        return next((seat for seat in SEATS if self.level_ties == seat.lower()), None)

    @property
    def has_thresholds(self) -> bool:
        """Whether only the winner pays, and a seat can always play as if it had fewer coins."""
        return not (self.min_bid or self.both_pay or self.richer_wins_ties or self.rebids)

    @property
    def determined(self) -> bool:
        """Whether the seats' guarantees are sure to meet in every state."""
        return self.has_thresholds and self.ties in ("o", "x", "advantage")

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
        luck = (False, True) if self.ties_unknown else (False,)
        return [(seat, lucky) for seat in SEATS for lucky in luck]
