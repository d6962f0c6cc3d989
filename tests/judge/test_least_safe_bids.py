"""Whether a bid is too low or too high is told by the least safe bid for the engine's square."""

import numpy as np
import pytest
from support import solved_game

from bidcheck.checks.judge.fast import is_safe
from bidcheck.checks.model.auction import free_squares
from bidcheck.checks.truth.auctions import Auctions, Decisions
from bidcheck.checks.truth.game import NO_BID
from bidcheck.solvers.rules import Rules


@pytest.mark.parametrize(
    ("rules", "spend"),
    [
        (Rules(pot=7, ties="advantage", rows=1, columns=4), True),
        (Rules(pot=7, ties="advantage", rows=1, columns=4), False),
        (Rules(pot=3, ties="rebid", rows=2, columns=3), True),  # some boards have no best square
    ],
)
def test_it_is_the_first_bid_that_the_judge_passes_for_that_square_and_choice(rules, spend):
    game = solved_game(rules)
    bids = np.arange(rules.pot + 1)[:, None]
    for board in np.flatnonzero(game.boards.is_open):
        states = np.flatnonzero(game.guarantees["X"][board])
        for square in free_squares(game.boards.names[board]) if states.size else ():
            boards, squares, spends = (np.full(len(states), n) for n in (board, square, spend))
            made = Decisions(*np.broadcast_arrays(bids, squares, spends))
            safe = is_safe(Auctions(game, "X", boards, states, made))
            due = np.where(safe.any(axis=0), safe.argmax(axis=0), NO_BID)
            assert game.least_safe_bids("X", boards, squares, spends, states).tolist() == list(due)
