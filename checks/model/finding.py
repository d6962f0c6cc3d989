"""A finding as the report has it, with the game that shows it."""

from typing import Literal

from msgspec import Struct

from ...solvers.rules import Rules, Seat
from .drawing import Drawn
from .terms import Decision, Kind, Op, Position, Result

Novelty = Literal["new", "worse", "uncovered", "known"]  # against a baseline
Said = int | float | str | bool | None  # a value as the engine gave it


class Auction(Struct, omit_defaults=True):
    x_bid: int
    o_bid: int
    winner: Seat | None  # both are None for a tie that is bid again
    square: int | None
    token: Seat | None = None  # its holder before the auction
    spend: bool | None = None  # the holder's choice for a tie

    def bid_of(self, seat: Seat) -> int:
        return self.x_bid if seat == "X" else self.o_bid

    def fits(self, seat: Seat, made: Decision) -> bool:
        """Whether the auction can go so if the seat makes that decision."""
        same_choice = self.token != seat or self.spend in (None, made.spend)
        same_square = self.winner != seat or self.square == made.square
        return self.bid_of(seat) == made.bid and same_square and same_choice


class Witness(Struct, omit_defaults=True):
    board: str
    stake: int
    o_coins: int
    at: int
    result: Result
    auctions: list[Auction]
    forfeit: bool = False
    token: Seat | None = None
    mistakes: list[int] = []  # every auction in which the engine's decision is a fault
    giveaways: list[int] = []  # those in which the opponent's reply lets it force more than before
    illegal: tuple[Said, Said] | None = None  # the bid and square by which it forfeits, if known

    @property
    def endless(self) -> bool:
        """Whether it ends in a tie that is bid again for ever, which is a draw."""
        return bool(self.auctions) and self.auctions[-1].winner is None and not self.forfeit


class Start(Struct):
    """A start that the user named, and the game from there against the best opponent."""

    seat: Seat
    guarantee: Result
    other_guarantee: Result
    game: Witness  # its `at` is the first mistake, or -1
    needs_chance: bool = False
    value: float | None = None  # then the seat's, if it was worked out
    why_no_value: str | None = None


class SafeBids(Struct, omit_defaults=True):
    square: int
    bids: list[tuple[int, int]]  # runs, both ends included
    spend: bool | None = None


class Question(Struct):
    """The request in which a finding was met: enough to send the very same one again."""

    op: Op
    round: int
    states: str
    alone: bool = False  # whether the engine gave the same answer to the question by itself
    game: int | None = None  # the number of the live game in which it was met
    # What else the fault depends on, if it did not come back by itself in a new process.
    depends_on: Literal["earlier_games", "chance_or_calls"] | None = None


class Root(Struct):
    """The boards that decide a wrong one's value: after the seat's best square, and the other's."""

    own_square: int
    low: str
    other_square: int
    high: str
    step: str  # the formula of a price, or the goal of a threshold
    value: str  # what follows for this board


class Exploit(Struct, kw_only=True):
    """A start from which an engine that shows its dice gives value away, and a decision to blame.

    The decision is in the finding's state: a mix, or a square once the auction is paid for.
    """

    stake: int
    token: Seat | None
    value: float  # of that start
    best: float  # what the engine gets from it against the best opponent
    worth: float  # the finding's state, with the best decision
    gets: float  # with the engine's, and best play after it
    weights: list[float] = []  # by bid
    best_weights: list[float] = []
    reply: int | None = None  # the bid that exploits those weights
    best_square: int | None = None


class Finding(Drawn, kw_only=True):
    id: str
    kind: Kind
    cause: str
    count: int  # how many findings this one stands for
    board: str
    seat: Seat
    mine: int
    theirs: int
    token: Seat | None = None
    bid: Said = None
    square: Said = None
    spend: bool | None = None
    guarantee: Result
    secures: Result | None = None
    claimed: Said = None
    due: str | None = None
    cell: tuple[str, str] | None = None  # in a table: its line, and its column
    root: Root | None = None
    exploit: Exploit | None = None
    error: str | None = None
    safe: list[SafeBids] = []
    other_gets: Result | None = None  # the other seat's guarantee after the punishing reply
    reachable: bool = False
    loses_game: bool = False
    mirror: str | None = None  # the id of the same fault in the other seat, which `count` includes
    baseline: Novelty | None = None
    question: Question
    witness: Witness | None = None
    replay: list[str] = []  # the words of the command that asks again
    rules: Rules = Rules()  # its report's, so that it can be drawn alone

    @property
    def position(self) -> Position:
        return Position.seen_by(self.seat, self.board, self.mine, self.theirs, self.token)
