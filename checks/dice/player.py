"""An engine that shows its dice, as a player in a match."""

from functools import lru_cache
from random import Random

import numpy as np

from ...solvers.rules import Seat
from ..model.terms import Position
from ..play.players import Choice, Choices, MustSample, Player
from .asking import NO_SQUARE, DiceAsker, Faults


class DicePlayer(Player):
    def __init__(self, dice: DiceAsker) -> None:
        self.name, self._dice = dice.engine.name, dice
        self._choices = lru_cache(1 << 12)(self._ask)  # a tie may be bid again a hundred times

    def choices(self, seat: Seat, board: int, states: list[int]) -> list[Choices]:
        raise MustSample(f"since {self.name} draws its bids at random")

    def choice(self, seat: Seat, board: int, state: int, round: int) -> Choices:
        return self._choices(seat, board, state)

    def square(self, seat: Seat, paid: Position, made: Choice, rng: Random) -> int | None:
        board, state = self._dice.game.locate(paid, seat)
        square = self._dice.squares(seat, [(board, np.array([state]))], Faults())[0].item()
        return None if square == NO_SQUARE else square

    def _ask(self, seat: Seat, board: int, state: int) -> Choices:
        number = self._dice.mixes(seat, [(board, np.array([state]))], Faults())[0].item()
        weights = self._dice.lists.shares(number)
        return tuple(Choice(bid, bid, (), weight=w) for bid, w in enumerate(weights) if w)
