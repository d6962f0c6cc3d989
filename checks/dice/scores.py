"""The scores of `strength/definition.py` for an engine that shows its dice.

A careful opponent knows the weights, but not the bid that is drawn. It picks its square after the
bids are shown, and where ties are bid again it repeats its bid, for ever if a draw suits it.
Every step rounds down, by no more than the checker's `most_rounding` in all.
"""

import numpy as np

from ...solvers.rules import OTHER
from ..strength.exact import ScoreRows
from ..truth.results import ONE, Array
from ..values.checker import MixedAuctions, halfway
from ..values.mixes import LaterScores
from .strategy import DiceStrategy

AGAINST_BEST, AGAINST_CARELESS, AGAINST_RANDOM = range(3)  # places in OPPONENTS


class DiceScores(ScoreRows):
    def __init__(self, strategy: DiceStrategy) -> None:
        super().__init__(strategy.game, strategy.seat, strategy.starts, list(strategy.mixes))
        self.strategy = strategy
        for boards in reversed(strategy.parts):
            auctions, won, lost = strategy.auctions(boards), self.won(boards), self.lost(boards)
            best, careful = (
                auctions.secured(LaterScores(won[one], lost[one].min(axis=1)))
                for one in (AGAINST_BEST, AGAINST_CARELESS)
            )
            by_chance, random = (
                _against_any_reply(auctions, won[one], lost[one])
                for one in (AGAINST_CARELESS, AGAINST_RANDOM)
            )
            rows, states = self.row_of[boards[auctions.board_rows]], auctions.mixes.states
            self.rows[:, rows, states] = best, halfway(careful, by_chance), random

    def won(self, boards: Array) -> Array:
        """By opponent, board and state: the score once it has won the auction and placed."""
        scores = np.zeros((len(self.rows), len(boards), self.rows.shape[2]), np.int32)
        for place, board in enumerate(boards.tolist()):
            made, states = self.strategy.after_its_marks(board)
            scores[:, place, states] = self.at(made, states)
        return scores

    def lost(self, boards: Array) -> Array:
        """By opponent, board, the other seat's square and state."""
        made = self.strategy.game.boards.moves(OTHER[self.strategy.seat], boards)
        return self.rows[:, self.row_of[made]]


def _against_any_reply(auctions: MixedAuctions, won: Array, lost: Array) -> Array:
    later = LaterScores(won, lost.sum(axis=1, dtype=np.int64) // lost.shape[1])
    expected, weight = auctions.by_reply(later, halfway)
    # A reply counts as often as it is not bid again. The weights are cut so that the sum fits.
    weights = -(-weight >> expected.shape[1].bit_length()) * auctions.is_reply
    total = weights.sum(axis=1)
    mean = (expected * weights).sum(axis=1) // np.maximum(total, 1)
    return np.where(total > 0, mean, ONE // 2) * auctions.has_bids
