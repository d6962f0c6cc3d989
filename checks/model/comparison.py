"""The record of `bidcheck compare`. Its fields are that command's JSON."""

from msgspec import Struct

from ...solvers.rules import Rules, Seat
from .drawing import Drawn
from .finding import Witness
from .record import Status
from .scores import Strength, StrengthChange
from .terms import Position


class ShownDecision(Struct):
    bid: int | None  # None if the player raised an error, or gave no number that could be one
    square: int | None
    spend: bool | None
    forfeits: bool


class ChangedDecision(Struct):
    board: str
    seat: Seat
    mine: int
    theirs: int
    token: Seat | None
    old: ShownDecision
    new: ShownDecision
    game: Witness  # one of the new player's, with this decision `at` some auction
    # What the old player would lose from here by the new decision.
    # None if the scores are sampled, or if it is shown for a forfeit.
    loss: float | None = None

    @property
    def position(self) -> Position:
        return Position.seen_by(self.seat, self.board, self.mine, self.theirs, self.token)


class MixOrSquare(Struct, omit_defaults=True):
    """A mix, a square once an auction is won, or the two together from an engine with `play`."""

    score: float  # from there on, against the opponent by which the new player is weaker
    weights: list[float] | None = None  # by bid. Empty if it gives no mix.
    square: int | None = None


class ChangedMix(Struct):
    """In place of a changed decision, if a player shows its dice."""

    board: str
    seat: Seat
    mine: int
    theirs: int
    token: Seat | None
    old: MixOrSquare
    new: MixOrSquare


class Comparison(Drawn, kw_only=True):
    schema: int = 1
    weaker: bool
    verdict: str = ""
    old: Strength
    new: Strength
    perfect: Strength | None  # None if a player shows its dice
    change: StrengthChange
    costliest: ChangedDecision | None = None  # if it is weaker
    changed_mix: ChangedMix | None = None
    players: tuple[str, str]
    rules: Rules
    seats: list[Seat]
    stake: int | None
    token: Seat | None
    seed: int

    @property
    def status(self) -> Status:
        return "fail" if self.weaker else "pass"

    @property
    def exit_code(self) -> int:
        return int(self.weaker)
