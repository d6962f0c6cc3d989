"""The stakes at which the engine can be beaten in a whole game, now and in the baseline."""

import numpy as np

from ...solvers.rules import SEATS, Seat
from ..ask.scope import Scope
from ..model.terms import holders
from ..truth.game import SolvedGame
from ..truth.results import Array
from .baseline import Baseline


class Opening:
    """Each array is by state of the empty board, for one audited seat."""

    def __init__(
        self,
        game: SolvedGame,
        scope: Scope,
        beaten: dict[Seat, Array],
        baseline: Baseline | None,
        complete: bool,
    ) -> None:
        self._game = game
        self.beaten = beaten
        self.new: dict[Seat, Array] = {}
        self.fixed: dict[Seat, Array] = {}
        # Only a run that knows every game from a start can clear the engine there.
        self.complete = complete
        for seat, now in beaten.items():
            covered = np.isin(game.states.all, scope.starts(seat)) & self.complete
            before = np.zeros_like(now)
            if baseline:
                for token in holders(game.rules):
                    starts = game.states.by_stake(seat, token)
                    before[starts] = baseline.opening(seat, token)
                    baseline.note_opening(seat, token, (now | before & ~covered)[starts])
            self.new[seat], self.fixed[seat] = now & ~before, covered & before & ~now

    def stakes(self, states: dict[Seat, Array], token: Seat | None = None) -> dict[Seat, list[int]]:
        """With the token held by one seat, or by either."""
        found: dict[Seat, list[int]] = {seat: [] for seat in SEATS}
        for seat, mask in states.items():
            rows = [
                mask[self._game.states.by_stake(seat, t)] for t in holders(self._game.rules, token)
            ]
            found[seat] = np.flatnonzero(np.any(rows, axis=0)).tolist()
        return found
