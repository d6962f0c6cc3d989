"""How likely each opponent makes each state of a strategy, from the first mark forwards."""

import numpy as np

from ..model.terms import OPPONENTS
from ..truth.auctions import Auctions
from ..truth.boards import EMPTY_BOARD
from ..truth.results import Array, distinct
from .definition import CHANCE_OF_CARE
from .exact import (
    BEST,
    EVER_CAREFUL,
    NO_REPLY,
    Scores,
    least_by_branch,
    next_boards,
    weights_of_replies,
)
from .strategy import Strategy

_CARE = np.array([[float(CHANCE_OF_CARE[opponent])] for opponent in OPPONENTS])
CELL_BITS = 31


class Chances:
    """A difference array: to add to a run of states takes two writes, and a running sum reads it.

    A cell is a place in it. Each row has a spare one, for the write after a run that ends the row.
    """

    def __init__(self, strategy: Strategy, scores: Scores, before: Scores) -> None:
        """The best opponent is followed only where the player scores less than `before`.

        Elsewhere it has gained nothing, though it may pass through a mistake that is new.
        """
        self._scores, self._width = scores, strategy.game.states.size + 1
        self._steps = np.zeros((len(OPPONENTS), scores.rows.shape[1], self._width))
        starts = self._cells(np.array(EMPTY_BOARD), strategy.starts)
        self._add(starts, starts, np.full((len(OPPONENTS), 1), 1 / len(starts)))
        for auctions in strategy.forwards():
            where = auctions.boards, auctions.states
            going_on = self.at(*where) * ~auctions.forfeits_in_play
            going_on[BEST] *= scores.at(*where)[BEST] < before.at(*where)[BEST]
            self._follow_random_replies(auctions, going_on * (1 - _CARE))
            self._follow_careful_replies(auctions, (going_on * _CARE)[EVER_CAREFUL])

    def at(self, boards: Array, states: Array) -> Array:
        """By opponent."""
        rows, places = distinct(self._scores.row_of[boards])
        return self._steps[:, rows].cumsum(axis=2)[:, places, states]

    def _follow_random_replies(self, auctions: Auctions, chances: Array) -> None:
        (weights, all_replies), by_winner = weights_of_replies(auctions), next_boards(auctions)
        for branch, weight in zip(auctions.branches, weights, strict=True):
            boards, places = by_winner[branch.won]
            each = chances * weight / np.maximum(all_replies, 1) / boards.shape[1]
            for after in boards[places].T:
                self._add(self._cells(after, branch.first), self._cells(after, branch.last), each)

    def _follow_careful_replies(self, auctions: Auctions, chances: Array) -> None:
        if not (branches := auctions.branches):
            return
        later = {
            won: (self._with_cells(at), rows) for won, (at, rows) in next_boards(auctions).items()
        }
        least = np.array(list(least_by_branch(auctions, later)))
        is_open, ranks = least < NO_REPLY, least.copy()
        if auctions.game.rules.tosses:  # both ways of a toss rank by their mean, and share it
            tied = np.array([branch.tied for branch in branches])
            total = np.where(is_open[tied], least[tied], 0).sum(axis=0)
            ranks[tied] = total // np.maximum(is_open[tied].sum(axis=0), 1)
        taken = is_open & (ranks == ranks.min(axis=0, where=is_open, initial=NO_REPLY))
        shares = taken / np.maximum(taken.sum(axis=0), 1)
        for cells, share in zip(least % (1 << CELL_BITS), shares, strict=True):
            self._add(cells, cells, chances * share)

    def _with_cells(self, boards: Array) -> Array:
        """With its cell in its low bits, the least score also tells where it is."""
        scores = self._scores.rows[EVER_CAREFUL, self._scores.row_of[boards]].astype(np.int64)
        return scores << CELL_BITS | self._cells(boards[..., None], np.arange(self._width - 1))

    def _cells(self, boards: Array, states: Array) -> Array:
        return self._scores.row_of[boards] * self._width + states

    def _add(self, first: Array, last: Array, chances: Array) -> None:
        """To each cell from the first to the last. `chances` are for the first few opponents."""
        first, last, chances = np.broadcast_arrays(first, last, chances)
        for steps, up, down, chance in zip(self._steps, first, last, chances, strict=False):
            np.add.at(steps.reshape(-1), up, chance)
            np.subtract.at(steps.reshape(-1), down + 1, chance)
