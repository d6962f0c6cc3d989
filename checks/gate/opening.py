"""The stakes at which the engine can be beaten in a whole game, now and in the baseline."""

import numpy as np

from ...solvers.brute.table import Array
from ...solvers.rules import SEATS, Seat
from ..states import by_stake, holders
from ..survey.survey import Survey
from .baseline import Baseline


class Opening:
    """Each array is by state of the empty board, for one audited seat."""

    def __init__(
        self, survey: Survey, beaten: dict[Seat, Array], baseline: Baseline | None, complete: bool
    ) -> None:
        self._truth = truth = survey.truth
        self.beaten = beaten
        self.new: dict[Seat, Array] = {}
        self.fixed: dict[Seat, Array] = {}
        # Only a run that knows every game from a start can clear the engine there.
        self.complete = complete and survey.settings.scope != "boundary"
        for seat, now in beaten.items():
            covered = np.isin(truth.purses.all, survey.starts(seat)) & self.complete
            before = np.zeros_like(now)
            if baseline:
                for token in holders(truth.rules):
                    starts = by_stake(truth, seat, token)
                    before[starts] = baseline.opening(seat, token)
                    baseline.note_opening(seat, token, (now | before & ~covered)[starts])
            self.new[seat], self.fixed[seat] = now & ~before, covered & before & ~now

    def stakes(self, states: dict[Seat, Array], token: Seat | None = None) -> dict[Seat, list[int]]:
        """With the token held by one seat, or by either."""
        found: dict[Seat, list[int]] = {seat: [] for seat in SEATS}
        for seat, mask in states.items():
            rows = [mask[by_stake(self._truth, seat, t)] for t in holders(self._truth.rules, token)]
            found[seat] = np.flatnonzero(np.any(rows, axis=0)).tolist()
        return found
