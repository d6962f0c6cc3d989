"""The scores of `definition.py` for every state of a strategy, from the last mark backwards.

A score is a whole number out of ONE here, so it is the same on every machine. Against the best
opponent scores are only ever halved, and so are exact. Other divisions round to the nearest,
which moves a score by less than 2 in 100,000,000 over a whole game.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...solvers.rules import OTHER, Seat
from ..model.terms import OPPONENTS, Opponent
from ..truth.auctions import Auctions
from ..truth.boards import EMPTY_BOARD
from ..truth.game import SolvedGame
from ..truth.results import ONE, Array, distinct
from ..truth.states import States
from .strategy import Strategy

NO_REPLY = 1 << 62  # above anything that a reply leads to
# Places in OPPONENTS. The careless one is sometimes careful and sometimes random, so it is in both.
BEST, EVER_CAREFUL, EVER_RANDOM = slice(0, 1), slice(0, 2), slice(1, 3)
# As `next_boards` gives them, but with each board replaced by its scores: an array with the axes
# opponent, row, square and state.
NextScores = dict[bool, tuple[Array, Array]]


class NextBoards(NamedTuple):
    """The boards that the winner of an auction can make."""

    boards: Array  # a row has the player's one square, or else all of the opponent's
    places: Array  # each auction's row


def next_boards(auctions: Auctions) -> dict[bool, NextBoards]:
    """By whether the player wins."""
    moves, of_moves = distinct(np.maximum(auctions.move, 0))  # with no board, it forfeits
    boards, of_boards = distinct(auctions.boards)
    others = auctions.game.boards.moves(OTHER[auctions.seat], boards)
    return {True: NextBoards(moves[:, None], of_moves), False: NextBoards(others, of_boards)}


class ScoreRows:
    """`rows[opponent, row_of[board], state]`. It means nothing for a state that does not arise."""

    def __init__(self, game: SolvedGame, seat: Seat, starts: Array, boards: list[int]) -> None:
        """Finished boards have their results, and the given open ones a row to be filled in."""
        self._starts, finished = starts, np.flatnonzero(~game.boards.is_open)
        results, places = game.guarantees[seat].rows_of(finished)
        self.row_of = np.zeros(game.boards.size, np.int64)
        self.row_of[finished] = places
        self.row_of[boards] = len(results) + np.arange(len(boards))
        shape = len(OPPONENTS), len(results) + len(boards), game.states.size
        self.rows = np.zeros(shape, np.int32)
        self.rows[:, : len(results)] = results.astype(np.int32) * (ONE // 2)

    def means(self) -> dict[Opponent, Fraction]:
        """Over the starts."""
        totals = self.at(np.array(EMPTY_BOARD), self._starts).sum(axis=1, dtype=np.int64).tolist()
        whole = ONE * len(self._starts)
        return {one: Fraction(total, whole) for one, total in zip(OPPONENTS, totals, strict=True)}

    def at(self, boards: Array, states: Array) -> Array:
        """By opponent."""
        return self.rows[:, self.row_of[boards], states]

    def on(self, opponent: Opponent, board: int) -> Array:
        return self.rows[OPPONENTS.index(opponent), self.row_of[board]]


class Scores(ScoreRows):
    def __init__(self, strategy: Strategy) -> None:
        game = strategy.game
        super().__init__(game, strategy.seat, strategy.starts, list(strategy.by_board))
        for auctions in strategy.backwards():
            cells = self.row_of[auctions.boards] * game.states.size + auctions.states
            for rows, scores in zip(self.rows, self.after(auctions), strict=True):
                rows.put(cells, scores)

    def after(self, auctions: Auctions) -> Array:
        """By opponent, what some decisions score, if the strategy is followed after them."""
        by_winner = next_boards(auctions)
        careful = _after_a_careful_reply(auctions, self._next_scores(by_winner, EVER_CAREFUL))
        random = _after_a_random_reply(auctions, self._next_scores(by_winner, EVER_RANDOM))
        scores = np.stack([careful[0], _divided(careful[1] + random[0], 2), random[1]])
        np.copyto(scores, ONE // 2, where=auctions.endless)
        return scores * ~auctions.forfeits_in_play

    def _next_scores(self, by_winner: dict[bool, NextBoards], opponents: slice) -> NextScores:
        return {
            won: (self.rows[opponents, self.row_of[boards]], places)
            for won, (boards, places) in by_winner.items()
        }


def _after_a_careful_reply(auctions: Auctions, later: NextScores) -> Array:
    by_branch = list(zip(auctions.branches, least_by_branch(auctions, later), strict=True))
    ties = [least for branch, least in by_branch if branch.tied]
    outright = [least for branch, least in by_branch if not branch.tied]
    if auctions.game.rules.tosses and len(ties) == 2:  # the mean, where a coin has both ways open
        low, high = np.minimum(*ties), np.maximum(*ties)
        ties = [np.where(high < NO_REPLY, low + (high - low) // 2, low)]
    return reduce(np.minimum, outright + ties, np.full((2, len(auctions.states)), ONE, np.int64))


def least_by_branch(auctions: Auctions, later: NextScores) -> Iterator[Array]:
    """The least that some reply of the branch leads to, on any square that it may take."""
    on_any_square = {won: rows.min(axis=2) for won, (rows, _) in later.items()}
    for branch in auctions.branches:
        rows, places = on_any_square[branch.won], later[branch.won][1]
        if branch.first is branch.last:
            least = _at(rows, places, branch.first)
        elif auctions.game.rules.both_pay:
            least = _least_between(rows, places, branch.first, branch.last)
        else:  # the replies go up to the whole purse, so they lead to all the rest of a lane
            least = _at(_least_onwards(rows, auctions.game.states), places, branch.first)
        yield np.where(branch.open, least, np.int64(NO_REPLY))


def _least_between(rows: Array, places: Array, first: Array, last: Array) -> Array:
    edges = places[:, None] * rows.shape[2] + np.column_stack([first, last + 1])
    padded = np.column_stack([rows.reshape(len(rows), -1), rows[:, 0, 0]])  # for the last edge
    return np.minimum.reduceat(padded, edges.ravel(), axis=1)[:, ::2]


def _least_onwards(rows: Array, states: States) -> Array:
    """From each state to the end of its lane: the states to which the opponent's payments lead."""
    least = np.empty_like(rows)
    for first, end in pairwise([*states.lane_starts.tolist(), states.size]):
        lane = least[..., first:end][..., ::-1]
        np.minimum.accumulate(rows[..., first:end][..., ::-1], axis=2, out=lane)
    return least


def _after_a_random_reply(auctions: Auctions, later: NextScores) -> Array:
    squares = later[False][0].shape[2]
    # The player's own square stands for each of the opponent's.
    on_all_squares = {
        won: rows.sum(axis=2, dtype=np.int64) * (squares if won else 1)
        for won, (rows, _) in later.items()
    }
    total = np.zeros((2, len(auctions.states)), np.int64)
    weights, all_replies = weights_of_replies(auctions)
    for branch, weight in zip(auctions.branches, weights, strict=True):
        rows, places = on_all_squares[branch.won], later[branch.won][1]
        summed = _at(rows, places, branch.first)
        if branch.first is not branch.last:
            up_to = rows.cumsum(axis=2)
            summed += _at(up_to, places, branch.last) - _at(up_to, places, branch.first)
        total += summed * weight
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


def _at(rows: Array, places: Array, states: Array) -> Array:
    return rows.reshape(len(rows), -1).take(places * rows.shape[2] + states, axis=1)


def _divided(total: Array, by: Array | int) -> Array:
    return (total + by // 2) // by
