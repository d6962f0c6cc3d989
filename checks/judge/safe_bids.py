"""Every safe decision in one state."""

import numpy as np

from ...solvers.brute.tree import NO_MOVE
from ...solvers.rules import Seat
from ..report.record import SafeBids
from ..runs import runs_of
from ..states import Truth
from ..survey.sheet import Decisions
from .branches import Branches
from .safety import secured


def safe_bids(truth: Truth, seat: Seat, board: int, state: int) -> list[SafeBids]:
    """For each free square that has any. Under unknown ties: those that are not findings."""
    bids = np.arange(truth.purses.mine[state] + 1, dtype=np.int16)[None]
    chooses = truth.rules.ties == "advantage" and truth.purses.holds[state]
    guarantee = truth.guarantees(seat)[board][state]
    found: list[SafeBids] = []
    for square in np.flatnonzero(truth.tree.children[seat][board] != NO_MOVE).tolist():
        for spend in (True, False) if chooses else (None,):
            decisions = Decisions(
                bids, np.full_like(bids, square), np.full_like(bids, spend is not False)
            )
            ways = Branches(truth, seat, np.array([board]), decisions, np.full(bids.size, state))
            if runs := runs_of(secured(ways, truth.with_luck(seat)).least[0] >= guarantee):
                found.append(SafeBids(square, runs, spend))
    return found
