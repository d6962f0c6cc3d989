"""What an engine gets against an opponent who knows every answer that it gave."""

import numpy as np

from ...solvers.rules import Seat
from ..ask.answers import Answers
from ..judge.fast import secured
from ..judge.log import Log
from ..model.terms import LOSS
from ..truth.auctions import Auctions
from ..truth.results import Results

# Pages of one layer do not depend on each other. Joining them saves steps, and costs memory.
PAGES_AT_ONCE = 2


def results_against_best(log: Log, seat: Seat) -> Results:
    """The engine's results on every board.

    In each state the engine gets what its worst decision secures, given these same results on the
    boards that follow. Where it was not asked, it is taken to play perfectly. If ties are bid
    again, this opponent ties only where it has no other bid.
    """
    results = log.game.with_luck[seat].copy()
    for layer in reversed(log.play_pages_by_layer(seat)):
        for first in range(0, len(layer), PAGES_AT_ONCE):
            pages = log.read(layer[first : first + PAGES_AT_ONCE])
            boards, states, made = Answers(batch for page in pages for batch in page.batches).grid
            gets = secured(Auctions(log.game, seat, boards, states, made), results)
            results.set_least(boards, states, np.maximum(gets, LOSS))
    return results
