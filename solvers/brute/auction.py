"""One sealed auction in whole coins, in every state of a board at once.

The seat announces its bid and square first, and the other replies knowing them, so the result is
what the seat can guarantee. Running extremes over the bids stand in for the loop over all pairs
in `literal.py`. Nothing here assumes that more money is better.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..rules import Rules, Seat
from .purses import Purses
from .table import DRAW, WIN, Array

TARGETS = (DRAW, WIN)
NO_BID = -1
# How a tie goes for the seat.
WINS_TIE, LOSES_TIE, BETTER_WAY, WORSE_WAY, BID_AGAIN = range(5)


def tie_ways(rules: Rules, purses: Purses, seat: Seat, lucky: bool) -> Array:
    """How a tie goes in each state."""
    without_token, with_token = {
        "o": [WINS_TIE if seat == "O" else LOSES_TIE] * 2,
        "x": [WINS_TIE if seat == "X" else LOSES_TIE] * 2,
        "alternate": [LOSES_TIE, WINS_TIE],
        "last-loser": [LOSES_TIE, WINS_TIE],
        "last-winner": [LOSES_TIE, WINS_TIE],
        "advantage": [WORSE_WAY, BETTER_WAY],
        "unknown": [BETTER_WAY if lucky else WORSE_WAY] * 2,
        "toss": [WORSE_WAY] * 2,
        "rebid": [BID_AGAIN] * 2,
    }[rules.level_ties]
    ways = np.where(purses.holds, with_token, without_token).astype(np.int8)
    if rules.richer_wins_ties:
        ways[purses.mine > purses.theirs], ways[purses.mine < purses.theirs] = WINS_TIE, LOSES_TIE
    return ways


def chosen(ways: Array, spend: Array | bool) -> Array:
    """The ways once the seat has said whether it wins a tie or concedes it."""
    return np.where(ways == BETTER_WAY, np.where(spend, WINS_TIE, LOSES_TIE), ways)


def runs(purses: Purses, results: Array) -> Array:
    """For each target and state: how many states in a row, up to that one, meet the target.

    Where the loser pays nothing, all lower replies lead to one state, so a count of 1 will do.
    """
    meets = results >= np.array(TARGETS, np.int8)[:, None]
    if not purses.both_pay:
        return meets.view(np.int8)
    last_short = np.maximum.accumulate(np.where(meets, -1, purses.all), axis=1)
    return np.minimum(purses.all - last_short, purses.pot + 1).astype(np.int16)


class Prospects(NamedTuple):
    """What lies ahead, by the state once the coins are paid and before the token moves."""

    outright: Array  # the longest run after one own move, by target
    with_tie: Array  # the same just before a state, if that move serves a tie won there; else -1
    lost: Array  # the result after the other's best move

    @staticmethod
    def of(purses: Purses, own_runs: list[Array], other_moves: Array) -> "Prospects":
        outright = [purses.after_a_win(run) for run in own_runs]
        with_tie = [
            np.where(purses.after_a_won_tie(run) > 0, np.roll(won, purses.both_pay, axis=1), -1)
            for run, won in zip(own_runs, outright, strict=True)
        ]
        return Prospects(
            np.max(outright, axis=0), np.max(with_tie, axis=0), other_moves.min(axis=0)
        )


class Bid(NamedTuple):
    """Where some bids lead. The states are those once the coins are paid."""

    ties: Array  # whether the other seat can make the same bid
    beaten: Array  # the length of the run of states to which the lower replies lead
    last_won: Array  # the end of that run
    tie_won: Array
    tie_lost: Array

    @staticmethod
    def of(purses: Purses, states: Array, bids: Array) -> "Bid":
        floor, theirs = purses.their_floor[states], purses.theirs[states]
        paid, matched = purses.after_i_pay(states, bids), np.minimum(bids, theirs)
        ties = (floor <= bids) & (bids <= theirs)
        if not purses.both_pay:
            return Bid(ties, bids > floor, paid, paid, purses.after_they_pay(states, matched))
        level = purses.after_they_pay(paid, matched)
        return Bid(ties, np.maximum(matched - ties - floor + 1, 0), level - ties, level, level)


class Settled(NamedTuple):
    """In each state: the guarantee, the least bid that keeps it, and whether to win a tie."""

    results: Array
    bids: Array
    spends: Array
    second_bids: Array  # another that wins, where a tie is bid again. Else the same.


def settle(purses: Purses, ways: Array, ahead: Prospects) -> Settled:
    results = np.zeros(purses.size, np.int8)
    least, second = np.tile(purses.my_floor.astype(np.int16), (2, 1))
    spends = np.ones(purses.size, np.bool_)
    states = purses.all
    for target in TARGETS:
        search = Search(purses, ahead, target)
        bids = search.least_bids(states, chosen(ways[states], True))
        spend = np.ones(len(states), np.bool_)
        if (choosing := np.flatnonzero(ways[states] == BETTER_WAY)).size:
            conceding = search.least_bids(states[choosing], np.full(len(choosing), LOSES_TIE))
            better = conceding.astype(np.uint16) < bids[choosing].astype(np.uint16)
            bids[choosing[better]], spend[choosing[better]] = conceding[better], False
        others = bids.copy()
        if target == WIN:  # a single bid could be tied for ever
            again = np.flatnonzero((ways[states] == BID_AGAIN) & (bids != NO_BID))
            again = again[Bid.of(purses, states[again], bids[again]).ties]
            if again.size:
                others[again] = search.least_bids(
                    states[again], ways[states[again]], bids[again] + 1
                )
        met = others != NO_BID
        states = states[met]
        results[states], spends[states] = target, spend[met]
        least[states], second[states] = bids[met], others[met]
    return Settled(results, least, spends, second)


class Search:
    """The least bids that reach one target in one auction."""

    def __init__(self, purses: Purses, ahead: Prospects, target: int) -> None:
        self._purses, self._target = purses, target
        self._outright: Array = ahead.outright[target - DRAW]
        self._with_tie: Array = ahead.with_tie[target - DRAW]
        self._outbid_hurts = purses.after_a_loss(ahead.lost) < target
        self._lost_tie_hurts = purses.after_a_lost_tie(ahead.lost) < target
        # For each purse, the nearest one at or below it in which winning can keep the target.
        enough = np.where(self._outright[purses.by_mine] > 0, purses.all, -1)
        self._last_enough = np.maximum.accumulate(enough)

    def least_bids(self, states: Array, ways: Array, start: Array | None = None) -> Array:
        """NO_BID where there is none. `ways` has one for each state, and leaves no choice.

        Invariant: in a state that is still `waiting`, no bid from `start` to below `bids` will do.
        """
        purses = self._purses
        found = np.full(len(states), NO_BID, np.int16)
        waiting = np.arange(len(states))
        bids = purses.my_floor[states] if start is None else start
        may_win = (ways == WINS_TIE) | (ways == WORSE_WAY)
        may_lose = (ways == LOSES_TIE) | (ways == WORSE_WAY)
        while waiting.size:
            here = states[waiting]
            unhurt = self._not_outbid(here, bids, may_lose[waiting])
            bids = self._may_keep_enough(here, unhurt)
            affordable = np.flatnonzero(bids <= purses.mine[here])
            waiting, here, bids, unhurt = (
                part[affordable] for part in (waiting, here, bids, unhurt)
            )
            bid = Bid.of(purses, here, bids)
            wins_tie = bid.ties & may_win[waiting]
            run: Array = np.where(
                wins_tie, self._with_tie[bid.tie_won], self._outright[bid.last_won]
            )
            loses_tie = bid.ties & may_lose[waiting]
            hurt = (run < bid.beaten) | loses_tie & self._lost_tie_hurts[bid.tie_lost]
            if self._target == WIN:  # if every reply ties and is bid again, that is a draw
                only_reply = bid.ties & (purses.their_floor[here] == purses.theirs[here])
                hurt |= only_reply & (ways[waiting] == BID_AGAIN)
            again = hurt | (bids != unhurt)  # a bid that has moved may be outbid anew
            found[waiting[~again]] = bids[~again]
            waiting, bids = waiting[again], (bids + hurt)[again]
        return found

    def _may_keep_enough(self, states: Array, bids: Array) -> Array:
        """The next bids after which the lowest reply, if it is beaten, leaves enough."""
        purses, floor = self._purses, self._purses.their_floor[states]
        rank = purses.rank[purses.after_they_pay(states, floor) if purses.both_pay else states]
        next_enough = rank - self._last_enough[rank - np.minimum(bids, purses.mine[states])]
        return np.where(bids > floor, np.maximum(bids, next_enough), bids)

    def _not_outbid(self, states: Array, bids: Array, may_lose: Array) -> Array:
        """The next bids that no higher reply hurts. Some that a lost tie hurts are skipped too."""
        purses = self._purses
        if not purses.both_pay:  # the bid must match the last reply that hurts
            return np.maximum(bids, self._last_hurting[purses.lane[states]] - states)
        theirs = purses.theirs[states]
        may_lose = may_lose & (bids >= purses.their_floor[states])
        if not purses.to_bank:  # higher replies lead from the next state to the last, less the bid
            lane_end = states + theirs
            by_a_tie = may_lose & self._lost_tie_hurts[states]
            needed = np.where(by_a_tie, theirs + 1, lane_end + 1 - self._next_hurting[states])
            return np.maximum(bids, needed)
        # Equal bids lead down a diagonal, and higher replies from there to the end of a lane.
        rank, most = purses.diagonal_rank[states], np.minimum(purses.mine[states], theirs)
        unhurt = rank - self._last_unhurt.take(
            may_lose * purses.size + rank - np.minimum(bids, most)
        )
        return np.maximum(bids, np.minimum(unhurt, most + 1))

    @cached_property
    def _last_hurting(self) -> Array:
        """By lane."""
        hurting = np.where(self._outbid_hurts, self._purses.all, -1)
        return np.maximum.reduceat(hurting, self._purses.lane_starts)

    @cached_property
    def _next_hurting(self) -> Array:
        """Beyond each state."""
        hurting = np.where(self._outbid_hurts, self._purses.all, self._purses.size)
        return np.minimum.accumulate(np.append(hurting[1:], len(hurting))[::-1])[::-1]

    @cached_property
    def _last_unhurt(self) -> Array:
        """Along the diagonals, if a tie is not lost and if it is."""
        purses = self._purses
        unhurt = self._last_hurting[purses.lane] <= purses.all
        both = np.stack([unhurt, unhurt & ~self._lost_tie_hurts]).take(purses.by_diagonal, axis=1)
        return np.maximum.accumulate(both * (purses.all + 1).astype(np.int32), axis=1) - 1
