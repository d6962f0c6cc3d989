"""What a decision secures: the least result, over every reply, in a table of later results.

With the solver's table this is safety. With a table of what the engine itself goes on to get, it
is what the best opponent gains.
"""

from typing import NamedTuple

import numpy as np

from ...solvers.brute.purses import Purses
from ...solvers.brute.table import WIN, Array, Table
from ...solvers.brute.tree import NO_MOVE
from ...solvers.rules import OTHER
from .branches import Branches, pick

FORFEIT = -1  # below a loss


class Secured(NamedTuple):
    """The least result if the seat wins the auction and if it loses it. WIN where it cannot."""

    if_won: Array
    if_lost: Array

    @property
    def least(self) -> Array:
        return np.minimum(self.if_won, self.if_lost)


def secured(branches: Branches, later: Table, *, lucky: bool = True) -> Secured:
    """`lucky` matters under unknown ties alone, which then go the better way for the seat."""
    truth = branches.truth
    no_move = branches.move == NO_MOVE
    won = won_tie = _unless(no_move, FORFEIT, later.at(branches.move, branches.paid))
    if truth.rules.has_token:
        won_tie = _unless(no_move, FORFEIT, later.at(branches.move, branches.after_won_tie))

    worst_square = later[truth.tree.moves(OTHER[branches.seat], branches.boards)].min(axis=1)
    lost = pick(_worst_beyond(truth.purses, worst_square), branches.matched)
    lost_tie = pick(worst_square, branches.after_lost_tie)

    wins_tie, loses_tie = branches.wins_tie, branches.loses_tie
    if lucky and truth.rules.ties == "unknown":
        wins_tie, loses_tie = wins_tie & (won_tie >= lost_tie), loses_tie & (won_tie < lost_tie)
    if_won = np.minimum(_unless(~branches.wins, WIN, won), _unless(~wins_tie, WIN, won_tie))
    if_lost = np.minimum(_unless(~branches.outbid, WIN, lost), _unless(~loses_tie, WIN, lost_tie))
    return Secured(_unless(~branches.legal, FORFEIT, if_won), if_lost)


def _unless(mask: Array, instead: int, results: Array) -> Array:
    """As `np.where(mask, instead, results)`, in arithmetic that stays in bytes."""
    return results + mask.view(np.int8) * (instead - results)


def _worst_beyond(purses: Purses, results: Array) -> Array:
    """For each state, the least result further along its lane: after any higher payment."""
    # Each lane is lifted above the one before, so that one running minimum serves them all.
    lift = (purses.lane * (WIN + 1)).astype(np.int16)
    from_here = np.minimum.accumulate((results + lift)[:, ::-1], axis=1)[:, ::-1] - lift
    return np.roll(from_here.astype(np.int8), -1, axis=1)
