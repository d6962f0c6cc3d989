"""Every reply to one decision, and the spot that each leads to."""

import numpy as np

from ...solvers.brute.table import Array, Table
from ...solvers.brute.tree import NO_MOVE
from ...solvers.rules import OTHER, Seat
from ..judge.branches import Branches
from ..report.record import Auction
from ..states import Truth, holder
from .recorded import Answer, Spot


class Replies:
    """Arrays with an entry for each pair of a bid and a square, and each way that a tie can go."""

    def __init__(self, truth: Truth, seat: Seat, spot: Spot, answer: Answer) -> None:
        purses, states = truth.purses, np.array([spot.state])
        decision = answer.decisions(states)
        self.ways = ways = Branches(truth, seat, np.array([spot.board]), decision, states)
        self.forfeits = bool(ways.forfeits.item())
        self._truth, self._spot = truth, spot
        self._seat: Seat = seat
        self._bid, self._spend = int(ways.bids.item()), bool(decision.spends.item())

        other_moves = truth.tree.children[OTHER[seat]][spot.board]
        free = np.flatnonzero(other_moves != NO_MOVE)
        higher = np.arange(self._bid + 1, int(purses.theirs[spot.state]) + 1)[:, None]
        own, can_place = (ways.squares, ways.move), ways.move != NO_MOVE
        other = (free, other_moves[free])
        branches = [
            (ways.wins, True, purses.their_floor[spot.state], *own, ways.paid),
            (ways.wins_tie & can_place, True, self._bid, *own, ways.after_won_tie),
            (ways.loses_tie, False, self._bid, *other, ways.after_lost_tie),
            (ways.outbid, False, higher, *other, purses.after_they_pay(states, higher)),
        ]
        table: Array = np.concatenate(
            [np.stack(np.broadcast_arrays(*branch)).reshape(6, -1) for branch in branches], axis=1
        )
        won, self.bids, self.squares, self.boards, self.states = table[1:, table[0] == 1]
        self.won: Array = won == 1
        self.ties: Array = self.bids == self._bid

    def results(self, table: Table) -> Array:
        return table.at(self.boards, self.states)

    def worst(self, table: Table, then: Table) -> int:
        """The reply that does most harm by one table, and of those by the other."""
        results = self.results(table)
        if self._truth.rules.ties == "unknown" and (self.ties & self.won).any():
            # The opponent does not get to choose how the tie goes.
            won_is_better = (
                results[self.ties & self.won].min() >= results[self.ties & ~self.won].min()
            )
            results = results + 9 * (self.ties & (self.won != won_is_better))
        goes_on = self._truth.tree.is_open[self.boards]
        return int(np.lexsort((self.bids, self.ties, goes_on, self.results(then), results))[0])

    def take(self, reply: int) -> tuple[Auction, Spot]:
        seat, token = self._seat, holder(self._truth, self._seat, self._spot.state)
        bids = {seat: self._bid, OTHER[seat]: int(self.bids[reply])}
        winner = seat if self.won[reply] else OTHER[seat]
        spend = None
        if self._truth.rules.ties == "advantage":
            spend = self._spend if token == seat else not (self.ties[reply] and winner == seat)
        auction = Auction(bids["X"], bids["O"], winner, int(self.squares[reply]), token, spend)
        return auction, Spot(int(self.boards[reply]), int(self.states[reply]))
