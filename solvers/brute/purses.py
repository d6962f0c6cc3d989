"""The states of one board as a seat sees them, numbered, and how money moves between them.

A state is the seat's purse, the other's, and whether the seat holds the tie token. States are
numbered so that if the other seat pays 3 coins in state 10, that leads to state 13. A "lane" is
a stretch of states that such payments connect. Richman has one lane, so a state's number is the
seat's purse. Poorman has a lane for each purse of the seat: with a pot of 2 the purses are
(0,2) (0,1) (0,0), then (1,1) (1,0), then (2,0). The states with the token follow those without.
"""

from typing import TypeVar

import numpy as np

from ..rules import Rules
from .table import Array

Whole = TypeVar("Whole", int, Array)


class Purses:
    def __init__(self, rules: Rules) -> None:
        pot = self.pot = rules.pot
        self.to_bank = rules.to_bank
        self.both_pay = rules.both_pay
        self._ties = rules.ties
        lengths = np.arange(pot + 1, 0, -1) if self.to_bank else np.array([pot + 1])
        self.pairs = int(lengths.sum())
        lengths = np.tile(lengths, 1 + rules.has_token)
        self.size = int(lengths.sum())

        self.all: Array = np.arange(self.size)
        self.lane_starts: Array = np.cumsum(lengths) - lengths
        self.lane: Array = np.repeat(np.arange(len(lengths)), lengths)
        self.theirs: Array = (np.cumsum(lengths) - 1)[self.lane] - self.all
        self.mine: Array = self.lane % (pot + 1) if self.to_bank else pot - self.theirs
        self.holds: Array = self.all // self.pairs
        # Each seat's lowest legal bid.
        self.my_floor: Array = np.minimum(self.mine, rules.min_bid)
        self.their_floor: Array = np.minimum(self.theirs, rules.min_bid)

        self.as_other_sees: Array = self.number(
            self.theirs, self.mine, self.holds ^ rules.has_token
        )
        # The states sorted so that the seat's own purse rises, and each state's place there.
        self.by_mine: Array = np.lexsort((self.mine, self.theirs * self.to_bank, self.holds))
        self.rank: Array = np.argsort(self.by_mine)
        # The same along diagonals, on which both purses rise together: (0,1) (1,2) (2,3).
        self.by_diagonal: Array = np.lexsort((self.mine, self.mine - self.theirs, self.holds))
        self.diagonal_rank: Array = np.argsort(self.by_diagonal)

    def number(self, mine: Whole, theirs: Whole, holds: Whole) -> Whole:
        if self.to_bank:
            lane_start = mine * (self.pot + 1) - mine * (mine - 1) // 2
            return holds * self.pairs + lane_start + self.pot - mine - theirs
        return holds * self.pairs + mine

    def after_i_pay(self, states: Array, bids: Array) -> Array:
        return self.by_mine[self.rank[states] - bids] if self.to_bank else states - bids

    def after_they_pay(self, states: Array, bids: Array) -> Array:
        return states + bids

    def after_auction(self, values: Array, *, won: bool, tie: bool = False) -> Array:
        """For each state, the value of the state that it becomes once the token has moved."""
        if self.size == self.pairs or not (tie or self._ties.startswith("last-")):
            return values
        holds = won == (self._ties == "last-winner")
        return np.tile(values[..., self.pairs :] if holds else values[..., : self.pairs], 2)
