"""What an engine gets against an opponent who knows every answer that it gave."""

import numpy as np

from ...solvers.rules import OTHER, Seat
from ..ask.answers import Answers
from ..judge.fast import secured
from ..judge.log import Log
from ..model.terms import LOSS
from ..truth.auctions import Auctions
from ..truth.results import Array, Results

# Pages of one layer do not depend on each other. Joining a few spreads the fixed cost of a step.
PAGES_AT_ONCE = 4


def results_against_best(log: Log, seat: Seat, first_boards: list[int]) -> Results:
    """The engine's results on `first_boards`, and on every board that its games reach from them.

    Do not read other boards: they may still hold the results of perfect play.

    In each state the engine gets what its worst decision secures, given these same results on the
    boards that follow. Where it was not asked, it is taken to play perfectly. If ties are bid
    again, this opponent ties only where it has no other bid.
    """
    game, needed = log.game, _boards_needed(log, seat, first_boards)
    results = game.with_luck[seat].copy()
    for layer in reversed(log.play_pages_by_layer(seat)):
        for first in range(0, len(layer), PAGES_AT_ONCE):
            pages = log.read(layer[first : first + PAGES_AT_ONCE])
            if batches := [one for page in pages for one in page.batches if needed[one.board]]:
                boards, states, made = Answers(batches).grid
                gets = secured(Auctions(game, seat, boards, states, made), results)
                results.set_least(boards, states, np.maximum(gets, LOSS))
    return results


def _boards_needed(log: Log, seat: Seat, first_boards: list[int]) -> Array:
    """By board: whether a game can reach it from `first_boards`.

    In such a game the engine takes only squares that it chose, and the opponent takes any.
    """
    boards, squares = log.game.boards, np.arange(log.game.rules.cells)
    if not log.knows_whole_games():  # where it was not asked, the engine may choose any square
        return np.ones(boards.size, np.bool_)
    needed = np.zeros(boards.size, np.bool_)
    needed[first_boards] = True
    # A square that is not free gives NO_BOARD, which is -1, and so makes the last board needed.
    # That does no harm: the game is over on that board, and it has no decisions.
    for page in log.pages(seat, "play"):  # those with the fewest marks first
        here = needed[page.boards]
        chosen = ((page.chosen_squares[here, None] >> squares) & 1) == 1
        needed[boards.by_square[seat][page.boards[here]][chosen]] = True
        needed[boards.by_square[OTHER[seat]][page.boards[here]]] = True
    return needed
