"""The checker of mixed play: what a mix of bids secures, proved in whole numbers.

    expected(reply) = sum of weight(bid) * score after (bid, reply)  /  sum of weight(bid)
    secured         = the least expected(reply)

A bid that ties the reply and is bid again is in neither sum. Every step rounds against the seat,
so the result is a true lower bound, wherever the mix came from. It uses no solver.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

import numba  # pyright: ignore[reportMissingTypeStubs]
import numpy as np

from ...solvers.rules import Rules, Seat
from ..truth.auctions import Auctions, Decisions, lowest_bids
from ..truth.boards import EMPTY_BOARD
from ..truth.game import SolvedGame
from ..truth.results import ONE, Array
from .mixes import LaterScores, Mixes

WEIGHT_BITS = 32  # so that a weighted sum of scores fits an int64
_numba: Any = numba
Choose = Callable[[Array, Array], Array]  # between the scores of two ways for a tie to go


class ByReply(NamedTuple):
    """Each by mix and reply."""

    expected: Array
    weight: Array  # of the bids that are not bid again


def most_rounding(rules: Rules) -> Fraction:
    """Over a whole game. An auction loses a unit of weight for each bid, and a few in dividing."""
    return Fraction(rules.cells * (rules.pot + 6), 2 ** (WEIGHT_BITS - 1))


def halfway(one: Array, other: Array) -> Array:
    return (one + other) // 2


class MixedAuctions:
    """An illegal bid scores 0, and so does a mix with no bid at all."""

    def __init__(
        self, game: SolvedGame, seat: Seat, mixes: Mixes, board_rows: Array | None = None
    ) -> None:
        """If the mixes are for several boards, `board_rows` has each one's row of `LaterScores`."""
        self.mixes, self._rules = mixes, game.rules
        self.board_rows: Array = np.zeros_like(mixes.states) if board_rows is None else board_rows
        self._offsets = (self.board_rows * game.states.size).astype(np.int32)[mixes.mix_of]
        # The square is chosen after the auction, so any free square of any board will do here.
        made = Decisions(mixes.bids, np.zeros(1, np.int16), mixes.spends)
        states = mixes.states[mixes.mix_of]
        self.auctions = Auctions(game, seat, np.array([EMPTY_BOARD]), states, made)
        self._bid_again = np.flatnonzero(self.auctions.bid_again)
        theirs = game.states.theirs[mixes.states, None]
        replies = np.arange(int(theirs.max()) + 1)
        self.is_reply: Array = (lowest_bids(game.rules, theirs) <= replies) & (replies <= theirs)
        self.has_bids: Array = np.bincount(mixes.mix_of, minlength=len(theirs)) > 0

    def secured(self, later: LaterScores) -> Array:
        least = self.by_reply(later).expected.min(axis=1, where=self.is_reply, initial=ONE)
        return least * self.has_bids

    def by_reply(self, later: LaterScores, choose: Choose = np.minimum) -> ByReply:
        mixes, ties = self.mixes, self.after_a_tie(later, choose)
        found = self._weighed(later, ties, mixes.weights)
        if self._bid_again.size:
            # Against a reply that ties the heaviest bid only the others count, however light they
            # are. So they are weighed again, at a scale of their own.
            order = np.lexsort((mixes.weights, mixes.mix_of))
            heaviest = np.intersect1d(order[np.diff(mixes.mix_of, append=-1) != 0], self._bid_again)
            others, there = mixes.weights.copy(), (mixes.mix_of[heaviest], mixes.bids[heaviest])
            others[heaviest] = 0
            found.expected[there] = self._weighed(later, ties, others).expected[there]
        return found

    def after_a_tie(self, later: LaterScores, choose: Choose) -> Array:
        """For each bid, or -1 if no tie is settled. `choose` is for the other seat's choice."""
        settle = halfway if self._rules.tosses else choose
        ties = np.full(len(self.mixes.bids), -1, np.int64)
        for way in (branch for branch in self.auctions.branches if branch.tied):
            scores = (later.won if way.won else later.lost).take(self._offsets + way.first)
            np.copyto(ties, np.where(ties < 0, scores, settle(ties, scores)), where=way.open)
        return ties

    def _weighed(self, later: LaterScores, ties: Array, weights: Array) -> ByReply:
        mix_of, bids, (count, replies) = self.mixes.mix_of, self.mixes.bids, self.is_reply.shape
        # To scale by a power of two is exact. The upper sum then rounds down, and the lower one up.
        exponents = np.frexp(np.bincount(mix_of, weights, count))[1]
        scaled = np.ldexp(weights, WEIGHT_BITS - exponents[mix_of])
        down, up = scaled.astype(np.uint32), np.ceil(scaled).astype(np.int64)

        totals = np.zeros((count, replies), np.int64)
        for run in (branch for branch in self.auctions.branches if not branch.tied):
            scores = (later.won if run.won else later.lost).astype(np.uint32).ravel()
            ends = run.lowest, run.highest, self._offsets + run.first
            ends = (part.astype(np.int32, copy=False) for part in ends)
            replies_are_paid = self._rules.both_pay or not run.won
            _add_runs(totals, mix_of, down * run.open, *ends, replies_are_paid, scores)
        tied = np.flatnonzero(ties > 0)
        totals[mix_of[tied], bids[tied]] += ties[tied] * down[tied]

        by_mix = np.zeros(len(self.mixes.states), np.int64)
        np.add.at(by_mix, mix_of, up)
        weight = np.repeat(by_mix[:, None], replies, axis=1)
        weight[mix_of[self._bid_again], bids[self._bid_again]] -= up[self._bid_again]
        # With no weight left the ties never end, which is a draw.
        return ByReply(np.where(weight > 0, totals // np.maximum(weight, 1), ONE // 2), weight)


@_numba.njit(cache=True, nogil=True)
def _add_runs(
    totals: Array,
    mix_of: Array,
    weights: Array,
    lowest: Array,
    highest: Array,
    first: Array,
    replies_are_paid: bool,
    scores: Array,
) -> None:
    """If the replies are paid, each coin more leads to the next state. If not, all lead to one."""
    for at in range(len(mix_of)):
        run, later = totals[mix_of[at], lowest[at] : highest[at] + 1], scores[first[at] :]
        weight = weights[at]
        for step in range(len(run) if weight else 0):
            run[step] += np.int64(weight * later[step if replies_are_paid else 0])
