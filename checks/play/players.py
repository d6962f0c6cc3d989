"""What a match, or a measure of strength, needs of a player."""

from abc import ABC, abstractmethod
from random import Random
from typing import NamedTuple

from ...solvers.rules import Seat
from ..ask.questions import StatesByBoard
from ..model.finding import Auction
from ..model.progress import Advance, ignore
from ..model.terms import Decision, Position
from ..truth.auctions import Decisions


class Choice(NamedTuple):
    """Every bid from `low` to `high` is equally likely, and so is every square."""

    low: int
    high: int
    squares: tuple[int, ...]  # none, if the player names its square once it has won
    spend: bool = True
    weight: float = 1  # among its other choices. For exact rates all must be the same.


Choices = tuple[Choice, ...]  # with none, the player forfeits.


class MustSample(Exception):
    """The rates cannot be exact. The message says why, as in "since an engine is random"."""


class Player(ABC):
    name: str
    random_bids = random_squares = False
    why_unmixed: str | None = None  # set once it has had to do without the random bids of best play

    @abstractmethod
    def choices(self, seat: Seat, board: int, states: list[int]) -> list[Choices]:
        """All that the player may do in each state."""

    def choice(self, seat: Seat, board: int, state: int, round: int) -> Choices:
        """The same in one game, in which an engine may use chance."""
        return self.choices(seat, board, [state])[0]

    def repeats(self, seat: Seat, board: int, state: int) -> bool:
        """Whether it is known to have the same choices after a tie that is bid again."""
        return True

    def square(self, seat: Seat, paid: Position, made: Choice, rng: Random) -> int | None:
        """Once it has won an auction of that game. None forfeits."""
        return rng.choice(made.squares)

    def begin(self, seat: Seat, start: Position, number: int) -> None:  # noqa: B027
        """A game that is played out begins."""

    def tell(self, seat: Seat, auction: Auction, before: Position, after: Position) -> None:  # noqa: B027
        """One of its auctions is over."""


class ScoredPlayer(Player):
    """A player whose strength can be measured."""

    advance: Advance = staticmethod(ignore)  # an engine tells it of each decision that it makes
    stateful = False

    def end_process(self) -> None:
        """An engine forgets all that it was asked. This raises any failure that it has had."""

    @abstractmethod
    def check_it_can_be_exact(self) -> None:
        """Raises MustSample if it is known not to answer from the state alone."""

    @abstractmethod
    def decisions(self, seat: Seat, wanted: StatesByBoard, round: int = 0) -> list[Decisions]:
        """For each board, in its states. Each round has other seeds."""

    @abstractmethod
    def decide(self, seat: Seat, position: Position, round: int, own_rng: Random) -> Decision:
        """In a game that is played out."""
