"""The checker of mixed play: what a mix of bids secures, proved in whole numbers.

A mix secures the least that it can expect against any one reply. Every step rounds against the
seat, so the result is a true lower bound, wherever the mix came from. It uses no solver.
"""

from collections.abc import Callable
from typing import Any

import numba  # pyright: ignore[reportMissingTypeStubs]
import numpy as np

from ...solvers.rules import Seat
from ..truth.auctions import Auctions, Decisions, lowest_bids
from ..truth.boards import EMPTY_BOARD
from ..truth.game import SolvedGame
from ..truth.results import ONE, Array
from .mixes import Later, Mixes

WEIGHT_BITS = 32  # so that a weighted sum of scores fits an int64
_numba: Any = numba
Choose = Callable[[Array, Array], Array]  # between the scores of two ways for a tie to go


class MixedAuctions:
    """An illegal bid has no open branch, and so scores 0."""

    def __init__(
        self, game: SolvedGame, seat: Seat, mixes: Mixes, places: Array | None = None
    ) -> None:
        """If the mixes are for several boards, `places` has each one's row of later scores."""
        self.mixes, self._rules = mixes, game.rules
        self.places: Array = np.zeros_like(mixes.states) if places is None else places
        self._offsets = (self.places * game.states.size).astype(np.int32)[mixes.owners]
        # The square is chosen after the auction, so any free square of any board will do here.
        made = Decisions(mixes.bids, np.zeros(1, np.int16), mixes.spends)
        self.auctions = Auctions(
            game, seat, np.array([EMPTY_BOARD]), mixes.states[mixes.owners], made
        )
        theirs = game.states.theirs[mixes.states, None]
        replies = np.arange(int(theirs.max()) + 1)
        # By mix and reply.
        self.is_reply: Array = (lowest_bids(game.rules, theirs) <= replies) & (replies <= theirs)
        self._bid_again = np.flatnonzero(self.auctions.bid_again)

    def secured(self, later: Later) -> Array:
        return self.by_reply(later)[0].min(axis=1, where=self.is_reply, initial=ONE)

    def by_reply(self, later: Later, choose: Choose = np.minimum) -> tuple[Array, Array]:
        """By mix and reply: what the seat can expect, and the weight that is not bid again.

        After a tie that is bid again, the mix and the reply are the same.
        """
        mixes, ties = self.mixes, self.after_a_tie(later, choose)
        expected, settled = self._weighed(later, ties, mixes.weights)
        if self._bid_again.size:
            # Against a reply that ties the heaviest bid, only the others count, however light.
            order = np.lexsort((mixes.weights, mixes.owners))
            heaviest = np.intersect1d(order[np.diff(mixes.owners, append=-1) != 0], self._bid_again)
            others, there = mixes.weights.copy(), (mixes.owners[heaviest], mixes.bids[heaviest])
            others[heaviest] = 0
            expected[there] = self._weighed(later, ties, others)[0][there]
        return expected, settled

    def _weighed(self, later: Later, ties: Array, weights: Array) -> tuple[Array, Array]:
        """The weights are scaled by a power of two, which is exact.

        They are then rounded down in the weighted sum of the scores, and up in their own sum.
        """
        owners, bids, count = self.mixes.owners, self.auctions.bids, len(self.mixes.states)
        exponents = np.frexp(np.bincount(owners, weights, count))[1]
        scaled = np.ldexp(weights, WEIGHT_BITS - exponents[owners])
        down, up = scaled.astype(np.uint32), np.ceil(scaled).astype(np.int64)
        totals, sums = np.zeros(self.is_reply.shape, np.int64), np.zeros(count, np.int64)
        for run in (branch for branch in self.auctions.branches if not branch.tied):
            scores = (later.won if run.won else later.lost).astype(np.uint32).ravel()
            ends = run.lowest, run.highest, self._offsets + run.first
            ends = (part.astype(np.int32, copy=False) for part in ends)
            _add_runs(totals, owners, down * run.open, *ends, run.first is not run.last, scores)
        tied = np.flatnonzero(ties > 0)
        totals[owners[tied], bids[tied]] += ties[tied] * down[tied]
        np.add.at(sums, owners, up)
        settled = np.repeat(sums[:, None], self.is_reply.shape[1], axis=1)
        settled[owners[self._bid_again], bids[self._bid_again]] -= up[self._bid_again]
        # With no weight left, the ties never end, which is a draw.
        return np.where(settled > 0, totals // np.maximum(settled, 1), ONE // 2), settled

    def after_a_tie(self, later: Later, choose: Choose) -> Array:
        """For each bid, or -1 if no tie is settled. `choose` is for the other seat's choice."""
        settle = halfway if self._rules.tosses else choose
        ties = np.full(len(self.mixes.bids), -1, np.int64)
        for way in (branch for branch in self.auctions.branches if branch.tied):
            scores = (later.won if way.won else later.lost).take(self._offsets + way.first)
            np.copyto(ties, np.where(ties < 0, scores, settle(ties, scores)), where=way.open)
        return ties


def halfway(one: Array, other: Array) -> Array:
    return (one + other) // 2


@_numba.njit(cache=True, nogil=True)
def _add_runs(
    totals: Array,
    owners: Array,
    weights: Array,
    lowest: Array,
    highest: Array,
    first: Array,
    is_paid: bool,
    scores: Array,
) -> None:
    """If the replies are paid, each coin more leads to the next state. If not, all lead to one."""
    for at in range(len(owners)):
        run, later = totals[owners[at], lowest[at] : highest[at] + 1], scores[first[at] :]
        weight = weights[at]
        for step in range(len(run) if weight else 0):
            run[step] += np.int64(weight * later[step if is_paid else 0])
