"""The states of a board as one seat sees them: its purse, the other's, and who has the token.

They are numbered as docs/formats.md says, so that each coin more that the other seat pays leads
to the next number.
"""

import numpy as np

from ...solvers.brute.purses import Purses
from ...solvers.rules import OTHER, Rules, Seat
from ..model.terms import Position, holders
from .results import Array


class States(Purses):  # for the numbering alone: a judge must not use the solver's auctions
    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self.rules = rules
        narrow = np.array([self.mine, self.theirs, self.holds], np.int32)  # for quicker judging
        self.mine, self.theirs, self.holds = narrow

    def of(self, position: Position, seat: Seat) -> int:
        _, x_coins, o_coins, token = position
        if seat == "X":
            return self.number(x_coins, o_coins, token == "X")
        return self.number(o_coins, x_coins, token == "O")

    def position(self, board: str, seat: Seat, state: int) -> Position:
        holder = seat if self.holds[state] else OTHER[seat]
        mine, theirs = self.mine.item(state), self.theirs.item(state)
        return Position.seen_by(seat, board, mine, theirs, holder if self.rules.has_token else None)

    def by_purse(self, seat: Seat, token: Seat | None, coins: int) -> Array:
        """The states in which the seat has 0, 1, 2... of the `coins`, and the other the rest."""
        mine = np.arange(coins + 1)
        return self.number(mine, coins - mine, np.full_like(mine, token == seat))

    def by_stake(self, seat: Seat, token: Seat | None) -> Array:
        """The seat's state at each stake, with all of the pot in the two purses."""
        by_purse = self.by_purse(seat, token, self.pot)
        return by_purse if seat == "X" else by_purse[::-1]

    def starts(self, seat: Seat, stake: int | None = None, token: Seat | None = None) -> Array:
        """The seat's states at the start of a game: all, or those with that stake and holder."""
        stakes = slice(None) if stake is None else slice(stake, stake + 1)
        return np.concatenate([self.by_stake(seat, t)[stakes] for t in holders(self.rules, token)])
