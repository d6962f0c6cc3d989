"""One sealed auction in whole coins, in every state of a board at once.

The seat announces its bid and square first, and the other replies knowing them, so the result is
what the seat can guarantee. Running extremes over the bids stand in for the loop over all pairs
in `literal.py`. Nothing here assumes that more money is better.
"""

from typing import NamedTuple

import numpy as np

from ..rules import Rules, Seat
from .purses import Purses
from .table import DRAW, WIN, Array

# How a tie goes for the seat.
WINS_TIE, LOSES_TIE, BETTER_WAY, WORSE_WAY = range(4)


def tie_ways(rules: Rules, purses: Purses, seat: Seat, lucky: bool) -> Array:
    """How a tie goes in each state. Whoever wins a tie ends without the token."""
    without_token, with_token = {
        "o": [WINS_TIE if seat == "O" else LOSES_TIE] * 2,
        "x": [WINS_TIE if seat == "X" else LOSES_TIE] * 2,
        "alternate": [LOSES_TIE, WINS_TIE],
        "advantage": [WORSE_WAY, BETTER_WAY],
        "unknown": [BETTER_WAY if lucky else WORSE_WAY] * 2,
    }[rules.ties]
    return np.where(purses.holds, with_token, without_token)


class Prospects(NamedTuple):
    """The seat's result in each state that the auction can leave."""

    won: Array
    won_either: Array  # by one square that must serve whether or not a tie takes the token
    lost: Array

    @staticmethod
    def of(purses: Purses, own_moves: Array, other_moves: Array) -> "Prospects":
        won = either = own_moves.max(axis=0)
        if purses.size > purses.pairs:
            either = np.minimum(own_moves, own_moves[:, purses.without_token]).max(axis=0)
        return Prospects(won, either, other_moves.min(axis=0))


class Settled(NamedTuple):
    """In each state: the guarantee, the least bid that keeps it, and whether to win a tie."""

    results: Array
    bids: Array
    spends: Array


def settle(purses: Purses, ways: Array, ahead: Prospects) -> Settled:
    """For each target in turn, raise every state's bid until it is safe or beyond the purse.

    Invariant: no bid below `bids` reaches the target in a state that is still in `states`.
    """
    results = np.zeros(purses.size, np.int8)
    least = purses.my_floor.astype(np.int16)
    spends = np.ones(purses.size, np.bool_)
    states = purses.all
    for target in (DRAW, WIN):
        # No reply that outbids the seat may lead below the target, so it must match the last one.
        harmful = np.where(ahead.lost < target, purses.all, -1)
        last_harmful = np.maximum.reduceat(harmful, purses.lane_starts)[purses.lane[states]]
        bids = np.maximum(purses.my_floor[states], last_harmful - states)
        # For each purse, the nearest one at or below it in which winning keeps the target.
        enough = np.where(ahead.won[purses.by_mine] >= target, purses.all, -1)
        last_enough = np.maximum.accumulate(enough)

        while states.size:
            rank, mine = purses.rank[states], purses.mine[states]
            next_enough = rank - last_enough[rank - np.minimum(bids, mine)]
            bids = np.where(bids > purses.their_floor[states], np.maximum(bids, next_enough), bids)
            affordable = bids <= mine
            states, bids = states[affordable], bids[affordable]
            tie, spend = _tie(purses, ways, ahead, states, bids)
            safe = tie >= target
            done = states[safe]
            results[done], least[done], spends[done] = target, bids[safe], spend[safe]
            states, bids = states[~safe], bids[~safe] + 1
        states = np.flatnonzero(results == target)
    return Settled(results, least, spends)


def _tie(
    purses: Purses, ways: Array, ahead: Prospects, states: Array, bids: Array
) -> tuple[Array, Array]:
    """The result of an equal reply (WIN if there is none), and whether winning it is as good."""
    floor, theirs = purses.their_floor[states], purses.theirs[states]
    paid = purses.after_i_pay(states, bids)
    won = np.where(bids > floor, ahead.won_either[paid], ahead.won[purses.without_token[paid]])
    lost = ahead.lost[purses.with_token[purses.after_they_pay(states, np.minimum(bids, theirs))]]
    result = np.choose(ways[states], [won, lost, np.maximum(won, lost), np.minimum(won, lost)])
    return np.where((floor <= bids) & (bids <= theirs), result, WIN), won >= lost
