"""The words of the game and of an audit, as types. docs/rules.md defines them."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, TypeVar, get_args

from msgspec import Struct

from ...solvers.rules import SEATS, Rules, Seat

Result = Literal["loss", "draw", "win"]
RESULTS: tuple[Result, ...] = get_args(Result)
FORFEIT, LOSS, DRAW, WIN = -1, 0, 1, 2  # the last three are places in RESULTS

Op = Literal["play", "outcome", "price", "bids", "place", "value"]  # only a table claims a value
CLAIM_OPS: tuple[Op, ...] = ("price", "outcome")
DICE_OPS: tuple[Op, ...] = ("bids", "place")
CommonKind = Literal["illegal", "win_lost", "draw_lost", "error", "wrong_price", "wrong_outcome"]
Kind = Literal[CommonKind, "exploitable", "wrong_value"]
KINDS: tuple[Kind, ...] = get_args(Kind)
COMMON_KINDS: tuple[Kind, ...] = get_args(CommonKind)  # every report counts these
UNSAFE: tuple[Kind, ...] = ("win_lost", "draw_lost")
FORFEITING: tuple[Kind, ...] = ("illegal", "error")
Scope = Literal["all", "boundary", "games", "live"]
Compare = Literal["states", "counts", "strength"]
Opponent = Literal["best", "careless", "random"]  # `strength/definition.py` defines them
OPPONENTS: tuple[Opponent, ...] = get_args(Opponent)
SEAT_NAMED: dict[str, Seat] = {seat: seat for seat in SEATS}  # to read a seat from text
Item = TypeVar("Item")


class Position(NamedTuple):
    """One state, spelt out. In arrays a state is a board's number and a number for the rest."""

    board: str
    x_coins: int
    o_coins: int
    token: Seat | None

    @staticmethod
    def seen_by(seat: Seat, board: str, mine: int, theirs: int, token: Seat | None) -> "Position":
        return Position(board, *((mine, theirs) if seat == "X" else (theirs, mine)), token)

    @staticmethod
    def start(rules: Rules, seat: Seat, coins: int, token: Seat | None) -> "Position":
        """The empty board. The seat has so many coins, and the other has the rest."""
        return Position.seen_by(seat, "." * rules.cells, coins, rules.pot - coins, token)

    def purses(self, seat: Seat) -> tuple[int, int]:
        """The seat's own coins, and the other's."""
        return (self.x_coins, self.o_coins) if seat == "X" else (self.o_coins, self.x_coins)


class Decision(NamedTuple):
    """A bid or square that is not a whole number is negative here, and so never legal."""

    bid: int
    square: int
    spend: bool | None = True  # whether to win a tie, given the choice. None: it is no boolean.

    @staticmethod
    def of_codes(bid: int, square: int, spend: int) -> "Decision":
        return Decision(bid, square, bool(spend) if spend >= 0 else None)


class Asked(Struct):
    """What an engine was asked or told when it failed. A request may have many pairs of purses."""

    op: Op | Literal["new_game", "on_auction"]
    board: str
    seat: Seat
    token: Seat | None
    purses: list[tuple[int, int]]  # the seat's and the other's: the first pair and any last one
    pairs: int
    alone: bool = False  # whether it failed when it was asked about this one pair by itself


def holders(rules: Rules, only: Seat | None = None) -> tuple[Seat | None, ...]:
    """Who may hold the token."""
    if not rules.has_token:
        return (None,)
    return (only,) if only else SEATS


def one_of_each(
    items: Sequence[Item], kind: Callable[[Item], object], more: Sequence[Item] = (), most: int = 0
) -> list[Item]:
    """The first item of each kind, then some of `more` until there are `most`. Order is kept."""
    firsts = list({kind(item): item for item in reversed(items)}.values())
    others = [item for item in more if item not in firsts][: max(most - len(firsts), 0)]
    return [item for item in items if item in firsts or item in others]
