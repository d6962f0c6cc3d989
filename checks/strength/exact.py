"""The scores of `definition.py` for every state of a strategy, from the last mark backwards.

A score is a whole number out of ONE here, so it is the same on every machine. Against the best
opponent scores are only ever halved, and so are exact. Other divisions round to the nearest,
which moves a score by less than 2 in 100,000,000 over a whole game.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce

import numpy as np

from ...solvers.rules import OTHER
from ..model.terms import OPPONENTS, Opponent
from ..truth.auctions import Auctions, Branch
from ..truth.boards import EMPTY_BOARD
from ..truth.results import Array, distinct
from .strategy import Strategy

ONE = 1 << 30
NO_REPLY = 1 << 62  # above anything that a reply leads to
# Among OPPONENTS: the best, those that are ever careful, and those that are ever not.
BEST, CAREFUL, RANDOM = slice(0, 1), slice(0, 2), slice(1, 3)
RowsOf = Callable[[Array], Array]  # for some boards, numbers by opponent, board and state


class Scores:
    """`rows[opponent, row_of[board], state]`. It means nothing for a state that does not arise."""

    def __init__(self, strategy: Strategy) -> None:
        game, self._starts = strategy.game, strategy.starts
        finished = np.flatnonzero(~game.boards.is_open)
        results, places = game.guarantees[strategy.seat].rows_of(finished)
        self.row_of = np.zeros(game.boards.size, np.int64)
        self.row_of[finished] = places
        self.row_of[list(strategy.on)] = len(results) + np.arange(len(strategy.on))
        shape = len(OPPONENTS), len(results) + len(strategy.on), game.states.size
        self.rows = np.zeros(shape, np.int32)
        self.rows[:, : len(results)] = results.astype(np.int32) * (ONE // 2)
        for auctions in strategy.backwards():
            cells = self.row_of[auctions.boards] * game.states.size + auctions.states
            for rows, scores in zip(self.rows, self.after(auctions), strict=True):
                rows.put(cells, scores)

    def mean(self, opponent: Opponent) -> Fraction:
        """Over the starts."""
        scores = self.on(opponent, EMPTY_BOARD)[self._starts]
        return Fraction(int(scores.sum(dtype=np.int64)), ONE * len(scores))

    def at(self, boards: Array, states: Array) -> Array:
        """By opponent."""
        return self.rows[:, self.row_of[boards], states]

    def on(self, opponent: Opponent, board: int) -> Array:
        return self.rows[OPPONENTS.index(opponent), self.row_of[board]]

    def after(self, auctions: Auctions) -> Array:
        """By opponent, what some decisions score, if the strategy is followed after them."""
        careful = _after_a_careful_reply(auctions, lambda at: self.rows[CAREFUL, self.row_of[at]])
        random = _after_a_random_reply(auctions, lambda at: self.rows[RANDOM, self.row_of[at]])
        scores = np.stack([careful[0], _divided(careful[1] + random[0], 2), random[1]])
        np.copyto(scores, ONE // 2, where=auctions.endless)
        return scores * ~auctions.forfeits_in_play


def _after_a_careful_reply(auctions: Auctions, rows_of: RowsOf) -> Array:
    least = [least_in(branch, auctions, rows_of) for branch in auctions.branches]
    ties = [one for one, branch in zip(least, auctions.branches, strict=True) if branch.tied]
    outright = [
        one for one, branch in zip(least, auctions.branches, strict=True) if not branch.tied
    ]
    if auctions.game.rules.tosses and len(ties) == 2:
        ties = [np.where(np.maximum(*ties) < NO_REPLY, sum(ties) // 2, np.minimum(*ties))]
    return reduce(np.minimum, outright + ties, np.full((2, len(auctions.states)), ONE, np.int64))


def least_in(branch: Branch, auctions: Auctions, rows_of: RowsOf) -> Array:
    """The least that some reply of the branch leads to, on any square that it may take."""
    boards, places = following(branch, auctions)
    rows = rows_of(boards).min(axis=2)
    if branch.first is branch.last:
        least = _at(rows, places, branch.first)
    elif auctions.game.rules.both_pay:
        starts = places * rows.shape[2] + branch.first
        edges = np.column_stack([starts, starts + (branch.last - branch.first + 1)]).ravel()
        padded = np.column_stack([rows.reshape(len(rows), -1), rows[:, 0, 0]])  # for the last edge
        least = np.minimum.reduceat(padded, edges, axis=1)[:, ::2]
    else:  # the replies go up to the whole purse, so they lead to all the rest of a lane
        for lane in np.split(rows, auctions.game.states.lane_starts[1:], axis=2):
            np.minimum.accumulate(lane[..., ::-1], axis=2, out=lane[..., ::-1])
        least = _at(rows, places, branch.first)
    return np.where(branch.open, least, np.int64(NO_REPLY))


def _after_a_random_reply(auctions: Auctions, rows_of: RowsOf) -> Array:
    total = np.zeros((2, len(auctions.states)), np.int64)
    weights, all_replies = weights_of_replies(auctions)
    squares = auctions.game.rules.cells - int(auctions.game.boards.marks[auctions.boards[0]])
    for branch, weight in zip(auctions.branches, weights, strict=True):
        boards, places = following(branch, auctions)
        rows = rows_of(boards).sum(axis=2, dtype=np.int64)
        if branch.first is branch.last:
            summed = _at(rows, places, branch.first)
        else:
            up_to = rows.cumsum(axis=2)
            summed = _at(up_to, places, branch.last) - _at(up_to - rows, places, branch.first)
        total += summed * (weight * (squares // boards.shape[1]))
    return _divided(total, np.maximum(all_replies, 1) * squares)


def weights_of_replies(auctions: Auctions) -> tuple[list[Array], Array]:
    """For a random bid: the weight of each state of each branch, and of all of them together.

    A bid weighs 2, so that a tie which can go two ways gives 1 to each.
    """
    ways = sum(branch.open.astype(np.int64) for branch in auctions.branches if branch.tied)
    weights, total = list[Array](), np.zeros(len(auctions.states), np.int64)
    for branch in auctions.branches:
        bids = branch.highest - branch.lowest + 1
        of_a_bid = branch.open * (3 - ways if branch.tied else 2)
        weights.append(of_a_bid * bids if branch.first is branch.last else of_a_bid)
        total += of_a_bid * bids
    return weights, total


def following(branch: Branch, auctions: Auctions) -> tuple[Array, Array]:
    """A table of the boards that a branch can make, and each auction's row in it.

    A row has the player's one square if it wins, and otherwise all of the opponent's.
    """
    if branch.won:
        boards, places = distinct(np.maximum(auctions.move, 0))  # with no board, it forfeits
        return boards[:, None], places
    boards, places = distinct(auctions.boards)
    return auctions.game.boards.moves(OTHER[auctions.seat], boards), places


def _at(rows: Array, places: Array, states: Array) -> Array:
    return rows.reshape(len(rows), -1).take(places * rows.shape[2] + states, axis=1)


def _divided(total: Array, by: Array | int) -> Array:
    return (total + by // 2) // by
