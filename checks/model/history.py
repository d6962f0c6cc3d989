"""A game as far as it has been played, and the one loop that plays it on.

Live games, witnesses, sampled scores and matches differ only in how they choose the next turn.
"""

from collections.abc import Callable
from typing import NamedTuple

from ...solvers.rules import Rules, Seat
from . import referee
from .auction import result
from .finding import Auction, Witness
from .terms import Position, Result


class Turn(NamedTuple):
    auction: Auction | None  # None if a decision forfeits the game
    mistake: bool = False  # whether the engine's decision is a fault
    endless: bool = False  # whether it is a tie that would be bid again for ever


FORFEITED = Turn(None, mistake=True)


class History(NamedTuple):
    rules: Rules
    positions: tuple[Position, ...]  # before each auction, and after the last one
    turns: tuple[Turn, ...] = ()

    @staticmethod
    def at(rules: Rules, start: Position) -> "History":
        return History(rules, (start,))

    @property
    def end(self) -> Position:
        return self.positions[-1]

    @property
    def auctions(self) -> list[Auction]:
        return [turn.auction for turn in self.turns if turn.auction]

    @property
    def mistakes(self) -> list[int]:
        """The numbers of the turns with a fault."""
        return [number for number, turn in enumerate(self.turns) if turn.mistake]

    @property
    def forfeited(self) -> bool:
        return bool(self.turns) and self.turns[-1].auction is None

    def result(self, seat: Seat) -> Result | None:
        """None while the game goes on. A forfeit is taken to be that seat's."""
        if self.forfeited:
            return "loss"
        if self.turns and self.turns[-1].endless:
            return "draw"
        return result(self.rules, self.end, seat)

    def then(self, turn: Turn) -> "History":
        after = (referee.play(self.rules, self.end, turn.auction),) if turn.auction else ()
        return History(self.rules, self.positions + after, (*self.turns, turn))

    def witness(self, seat: Seat, at: int | None = None) -> Witness:
        """A finished game for a report. It is about one turn: by default, the first mistake."""
        start, ending = self.positions[0], self.result(seat)
        assert ending is not None
        return Witness(
            start.board,
            start.x_coins,
            start.o_coins,
            at=min(self.mistakes, default=-1) if at is None else at,
            result=ending,
            auctions=self.auctions,
            forfeit=self.forfeited,
            token=start.token,
            mistakes=[number for number in self.mistakes if self.turns[number].auction],
        )


def play_on(
    history: History,
    next_turn: Callable[[History], Turn | None],
    tell: Callable[[Auction, Position, Position], object] | None = None,
) -> History:
    """To the end of the game, or until there is no next turn.

    `tell` gets each auction, with the positions before and after it.
    """
    while history.result("X") is None and (turn := next_turn(history)):
        before, history = history.end, history.then(turn)
        if tell and turn.auction:
            tell(turn.auction, before, history.end)
    return history
