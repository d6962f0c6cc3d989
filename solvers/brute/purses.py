"""The states of one board as a seat sees them, numbered, and how money moves between them.

A state is the seat's purse, the other's, and whether the seat holds the tie token. States are
laid out in lanes, along which the other seat pays one coin more at each step. Richman has one
lane, so a state's number is the seat's purse. Poorman has a lane for each purse of the seat.
The states with the token follow those without it.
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
        self.my_floor: Array = np.minimum(self.mine, rules.min_bid)
        self.their_floor: Array = np.minimum(self.theirs, rules.min_bid)

        self.without_token: Array = self.all % self.pairs
        self.with_token: Array = self.without_token + self.size - self.pairs
        self.as_other_sees: Array = self.number(
            self.theirs, self.mine, self.holds ^ rules.has_token
        )
        # The same states in the order in which the seat's own purse rises, and the way back.
        self.by_mine: Array = np.lexsort((self.mine, self.theirs * self.to_bank, self.holds))
        self.rank: Array = np.argsort(self.by_mine)
        # And in the order in which both purses rise together.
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

    # Each of these takes values by state, and gives them by the state before the token moves.

    def after_a_win(self, values: Array) -> Array:
        return self._handed(values, won=True) if self._ties.startswith("last-") else values

    def after_a_loss(self, values: Array) -> Array:
        return self._handed(values, won=False) if self._ties.startswith("last-") else values

    def after_a_won_tie(self, values: Array) -> Array:
        return self._handed(values, won=True)

    def after_a_lost_tie(self, values: Array) -> Array:
        return self._handed(values, won=False)

    def _handed(self, values: Array, *, won: bool) -> Array:
        if self.size == self.pairs:
            return values
        holds = won == (self._ties == "last-winner")
        return np.tile(values[..., self.pairs :] if holds else values[..., : self.pairs], 2)
