"""Every way in which an auction can go, once a seat has made its decision."""

import numpy as np

from ...solvers.brute.auction import BETTER_WAY, LOSES_TIE, WINS_TIE, WORSE_WAY
from ...solvers.brute.table import Array
from ...solvers.brute.tree import NO_MOVE
from ...solvers.rules import Seat
from ..states import Truth
from ..survey.sheet import Decisions


class Branches:
    """Arrays with a row for each board (all open, of one layer) and a column for each state.

    The three ways are: the reply is lower (`wins`), equal (`wins_tie`, `loses_tie`) or higher
    (`outbid`). None is open to a bid that is not `legal`.
    """

    def __init__(
        self,
        truth: Truth,
        seat: Seat,
        boards: Array,
        decisions: Decisions,
        states: Array | None = None,
    ) -> None:
        rules, purses = truth.rules, truth.purses
        self.truth, self.boards = truth, boards
        self.seat: Seat = seat
        states = purses.all if states is None else states
        floor, mine, their_floor, theirs = (
            coins[states].astype(np.int16)
            for coins in (purses.my_floor, purses.mine, purses.their_floor, purses.theirs)
        )
        self.legal: Array = (floor <= decisions.bids) & (decisions.bids <= mine)
        if rules.ties == "advantage":
            self.legal &= (decisions.spends >= 0) | (purses.holds[states] == 0)
        self.bids: Array = decisions.bids * self.legal

        self.wins: Array = self.legal & (self.bids > their_floor)
        self.outbid: Array = self.legal & (self.bids < theirs)
        tie = self.legal & (their_floor <= self.bids) & (self.bids <= theirs)
        ways = truth.strategies[seat, False].tie_ways[states]
        own_choice = ways == BETTER_WAY
        spends = decisions.spends > 0
        self.wins_tie: Array = tie & (
            (ways == WINS_TIE) | (ways == WORSE_WAY) | own_choice & spends
        )
        self.loses_tie: Array = tie & (
            (ways == LOSES_TIE) | (ways == WORSE_WAY) | own_choice & ~spends
        )

        # The states that follow. Where a way is closed they are valid but mean nothing.
        self.paid: Array = purses.after_i_pay(states, self.bids)
        self.matched: Array = purses.after_they_pay(states, np.minimum(self.bids, theirs))
        self.after_won_tie: Array = (
            purses.without_token[self.paid] if rules.has_token else self.paid
        )
        self.after_lost_tie: Array = (
            purses.with_token[self.matched] if rules.has_token else self.matched
        )

        # The board that the seat makes. One spare column takes every square off the board.
        children = np.full((len(boards), rules.cells + 1), NO_MOVE, np.intp)
        children[:, :-1] = truth.tree.children[seat][boards]
        self.squares: Array = np.minimum(decisions.squares.astype(np.uint16), rules.cells)
        self.move: Array = pick(children, self.squares)

    @property
    def forfeits(self) -> Array:
        """A square counts only where the bid can win, and an unknown tie need not."""
        must_place = self.wins | self.wins_tie & (self.truth.rules.ties != "unknown")
        return ~self.legal | must_place & (self.move == NO_MOVE)


def pick(rows: Array, columns: Array) -> Array:
    """`rows[r, columns[r, c]]`, quicker than fancy indexing."""
    starts: Array = np.arange(len(rows)) * rows[0].size
    return rows.take(columns + starts[:, None])
