"""One sealed auction in whole coins, solved in every state of a board at once.

The seat announces its bid and square first, and the other seat replies knowing them, so the
result is what the seat can guarantee. A bid is safe for a target (a draw or a win) if no reply
brings the seat below it. A bid of 5 must survive three kinds of reply: those from 0 to 4, which
it beats; the tie at 5; and those from 6 up, which outbid it.

`literal.py` tries every bid against every reply. Here the search starts at the lowest bid and
jumps over bids that must fail. Nothing here assumes that more money is better.
"""

from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from ..rules import Rules, Seat
from .purses import Purses
from .table import DRAW, WIN, Array

TARGETS = (DRAW, WIN)
NO_BID = -1
# How a tie goes for the seat. It may choose the BETTER_WAY, and must be ready for the WORSE_WAY.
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


def after_choice(ways: Array, spend: Array | bool) -> Array:
    """Replace BETTER_WAY by the seat's choice: to win the tie (`spend`), or to concede it."""
    return np.where(ways == BETTER_WAY, np.where(spend, WINS_TIE, LOSES_TIE), ways)


def streaks(purses: Purses, results: Array) -> Array:
    """For each target and state: how many consecutive states, ending there, meet the target.

    The results loss, win, win, draw give 0 1 2 3 for a draw, and 0 1 2 0 for a win.
    If both seats pay, the replies below a bid lead to consecutive states, so one streak tells
    whether all are harmless. Otherwise they all lead to one state, and the count stops at 1.
    """
    meets = results >= np.array(TARGETS, np.int8)[:, None]
    if not purses.both_pay:
        return meets.view(np.int8)
    last_miss = np.maximum.accumulate(np.where(meets, -1, purses.all), axis=1)
    return np.minimum(purses.all - last_miss, purses.pot + 1).astype(np.int16)


class Bid:
    """One bid in each of some states, and the states that follow once the coins are paid.

    The lower replies lead to `streak_needed` consecutive states, which end at `last_won`.
    """

    def __init__(self, purses: Purses, states: Array, bids: Array) -> None:
        floor, theirs = purses.their_floor[states], purses.theirs[states]
        paid, matched = purses.after_i_pay(states, bids), np.minimum(bids, theirs)
        self.can_tie: Array = (floor <= bids) & (bids <= theirs)
        if purses.both_pay:
            self.tie_won = self.tie_lost = purses.after_they_pay(paid, matched)
            self.last_won: Array = self.tie_won - self.can_tie
            self.streak_needed: Array = np.maximum(matched - self.can_tie - floor + 1, 0)
        else:
            self.tie_won, self.tie_lost = paid, purses.after_they_pay(states, matched)
            self.last_won, self.streak_needed = paid, bids > floor


class SolvedAuction(NamedTuple):
    """In each state: the guarantee, the least bid that keeps it, and whether to win a tie."""

    results: Array
    bids: Array
    spends: Array
    second_bids: Array  # if ties are bid again, a second bid that also wins. Else the same bid.


def solve_auction(purses: Purses, ways: Array, moves: list[Array], lost: Array) -> SolvedAuction:
    """Look for a bid that draws and then, in the states that have one, for a bid that wins."""
    results = np.zeros(purses.size, np.int8)
    least, second = purses.my_floor.astype(np.int16), purses.my_floor.astype(np.int16)
    spends = np.ones(purses.size, np.bool_)
    states = purses.all
    for target in TARGETS:
        search = BidSearch(purses, moves, lost, target)
        bids = search.least_bids(states, after_choice(ways[states], True))
        spend = np.ones(len(states), np.bool_)
        if (choosing := np.flatnonzero(ways[states] == BETTER_WAY)).size:
            conceding = search.least_bids(states[choosing], np.full(len(choosing), LOSES_TIE))
            # Without a sign, NO_BID is higher than any bid.
            cheaper = conceding.astype(np.uint16) < bids[choosing].astype(np.uint16)
            bids[choosing[cheaper]], spend[choosing[cheaper]] = conceding[cheaper], False
        others = bids.copy()
        # A single winning bid could be tied for ever, so find a second.
        if target == WIN and (again := np.flatnonzero(ways[states] == BID_AGAIN)).size:
            again = again[bids[again] != NO_BID]
            again = again[Bid(purses, states[again], bids[again]).can_tie]
            others[again] = search.least_bids(states[again], ways[states[again]], bids[again] + 1)
        met = others != NO_BID
        states = states[met]
        results[states], spends[states] = target, spend[met]
        least[states], second[states] = bids[met], others[met]
    return SolvedAuction(results, least, spends, second)


class BidSearch:
    """Finds the least safe bids for one target in one auction.

    `moves` has the `streaks` of each board that the seat can make, and `lost` the seat's results
    after the other's best move. A state "fails" if its result is below the target.
    """

    def __init__(self, purses: Purses, moves: list[Array], lost: Array, target: int) -> None:
        self._purses, self._target = purses, target
        # All of these are by the state once the coins are paid.
        won = [purses.after_auction(move[target - DRAW], won=True) for move in moves]
        tied = [purses.after_auction(move[target - DRAW], won=True, tie=True) for move in moves]
        self._best_streak: Array = reduce(np.maximum, won)
        # One square must do for a won tie and for the lower replies. If both seats pay, those
        # end one state before the tie. -1 where every square fails after the tie.
        below = [np.roll(streak, 1) for streak in won] if purses.both_pay else won
        usable = (np.where(tie > 0, streak, -1) for tie, streak in zip(tied, below, strict=True))
        self._best_streak_with_tie: Array = reduce(np.maximum, usable)
        self._outbid_fails = purses.after_auction(lost, won=False) < target
        self._lost_tie_fails = purses.after_auction(lost, won=False, tie=True) < target
        # For each own purse, the nearest at or below it with which a won auction does not fail.
        enough = np.where(self._best_streak[purses.by_mine] > 0, purses.all, -1)
        self._last_enough = np.maximum.accumulate(enough)

    def least_bids(self, states: Array, ways: Array, start: Array | None = None) -> Array:
        """Each state's least safe bid from `start` up, or NO_BID. `ways` has no BETTER_WAY.

        Each round skips bids that must fail and tests the next. The states in which that one is
        not safe either stay `waiting` for another round.
        """
        purses = self._purses
        found = np.full(len(states), NO_BID, np.int16)
        waiting = np.arange(len(states))
        bids = purses.my_floor[states] if start is None else start
        may_win = (ways == WINS_TIE) | (ways == WORSE_WAY)
        may_lose = (ways == LOSES_TIE) | (ways == WORSE_WAY)
        while waiting.size:
            here = states[waiting]
            high_enough = self._skip_failing_if_outbid(here, bids, may_lose[waiting])
            bids = self._skip_failing_if_won(here, high_enough)
            affordable = np.flatnonzero(bids <= purses.mine[here])
            waiting, here, bids, high_enough = (
                part[affordable] for part in (waiting, here, bids, high_enough)
            )
            bid = Bid(purses, here, bids)
            wins_tie, loses_tie = bid.can_tie & may_win[waiting], bid.can_tie & may_lose[waiting]
            streak: Array = np.where(
                wins_tie, self._best_streak_with_tie[bid.tie_won], self._best_streak[bid.last_won]
            )
            fails = (streak < bid.streak_needed) | loses_tie & self._lost_tie_fails[bid.tie_lost]
            if self._target == WIN:  # if every reply ties and is bid again, that is a draw
                only_reply = bid.can_tie & (purses.their_floor[here] == purses.theirs[here])
                fails |= only_reply & (ways[waiting] == BID_AGAIN)
            # A bid that the second skip raised has not been tested against higher replies.
            again = fails | (bids != high_enough)
            found[waiting[~again]] = bids[~again]
            waiting, bids = waiting[again], (bids + fails)[again]
        return found

    def _skip_failing_if_won(self, states: Array, bids: Array) -> Array:
        """Raise each bid past those that beat the lowest reply and then fail on every square."""
        purses, floor = self._purses, self._purses.their_floor[states]
        rank = purses.rank[purses.after_they_pay(states, floor) if purses.both_pay else states]
        next_enough = rank - self._last_enough[rank - np.minimum(bids, purses.mine[states])]
        return np.where(bids > floor, np.maximum(bids, next_enough), bids)

    def _skip_failing_if_outbid(self, states: Array, bids: Array, may_lose: Array) -> Array:
        """Raise each bid past those that fail to a higher reply, and some that fail to a tie."""
        purses = self._purses
        if not purses.both_pay:  # if the seat fails when outbid with 7, it must bid at least 7
            return np.maximum(bids, self._last_failing[purses.lane[states]] - states)
        theirs = purses.theirs[states]
        may_lose = may_lose & (bids >= purses.their_floor[states])
        if not purses.to_bank:
            # Higher replies leave the seat richer by 1 to `theirs - bid`, so the bid must put
            # the next failing state out of reach. A tie leaves both purses as they are.
            lane_end = states + theirs
            by_a_tie = may_lose & self._lost_tie_fails[states]
            needed = np.where(by_a_tie, theirs + 1, lane_end + 1 - self._next_failing[states])
            return np.maximum(bids, needed)
        # A tie at 3 takes 3 from both purses, which is 3 steps down a diagonal. Higher replies
        # lead from there to the end of the lane, so find the first step with no failure ahead.
        rank, most = purses.diagonal_rank[states], np.minimum(purses.mine[states], theirs)
        steps = rank - self._last_safe_on_diagonal.take(
            may_lose * purses.size + rank - np.minimum(bids, most)
        )
        return np.maximum(bids, np.minimum(steps, most + 1))

    @cached_property
    def _last_failing(self) -> Array:
        """For each lane, its last state that fails if the seat was outbid."""
        failing = np.where(self._outbid_fails, self._purses.all, -1)
        return np.maximum.reduceat(failing, self._purses.lane_starts)

    @cached_property
    def _next_failing(self) -> Array:
        """For each state, the next one after it that fails if the seat was outbid."""
        failing = np.where(self._outbid_fails, self._purses.all, self._purses.size)
        return np.minimum.accumulate(np.append(failing[1:], len(failing))[::-1])[::-1]

    @cached_property
    def _last_safe_on_diagonal(self) -> Array:
        """For each diagonal rank, the nearest at or below it with no failure later in its lane.

        In the second row a lost tie must not fail there either.
        """
        purses = self._purses
        safe = self._last_failing[purses.lane] <= purses.all
        both = np.stack([safe, safe & ~self._lost_tie_fails]).take(purses.by_diagonal, axis=1)
        return np.maximum.accumulate(both * (purses.all + 1).astype(np.int32), axis=1) - 1
