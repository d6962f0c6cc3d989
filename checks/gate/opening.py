"""What the engine gets from each start of a whole game, now and in the baseline."""

import numpy as np

from ...solvers.rules import SEATS, Seat
from ..ask.scope import Scope
from ..model.terms import LOSS, holders
from ..truth.boards import EMPTY_BOARD
from ..truth.game import SolvedGame
from ..truth.results import Array
from .baseline import NOT_KNOWN, Baseline


class Opening:
    """Each array is by state of the empty board, for one audited seat."""

    def __init__(
        self,
        game: SolvedGame,
        scope: Scope,
        against_best: dict[Seat, Array],
        baseline: Baseline | None,
        complete: bool,
    ) -> None:
        """Only a `complete` run knows every game from a start, and can clear the engine there."""
        self._game, self.complete = game, complete
        self.beaten: dict[Seat, Array] = {}
        self.lost: dict[Seat, Array] = {}
        self.new: dict[Seat, Array] = {}
        self.fixed: dict[Seat, Array] = {}
        self.less: dict[Seat, Array] = {}  # than the baseline's games got
        self._results: dict[Seat, Array] = {}
        for seat, gets in against_best.items():
            in_scope = np.isin(game.states.all, scope.starts(seat))
            now = self.beaten[seat] = in_scope & (gets < game.guarantees(seat)[EMPTY_BOARD])
            self.lost[seat] = in_scope & (gets == LOSS)
            self._results[seat] = np.where(in_scope & complete, gets, NOT_KNOWN)
            before, got = np.zeros_like(now), np.full(len(now), NOT_KNOWN)
            for token in holders(game.rules):
                starts = game.states.by_stake(seat, token)
                if baseline:
                    before[starts] = baseline.opening(seat, token)
                if baseline and baseline.compares_results(seat):
                    got[starts] = baseline.results(seat, token)
            self.new[seat], self.less[seat] = now & ~before, in_scope & (gets < got)
            self.fixed[seat] = in_scope & complete & before & ~now

    def note_in(self, baseline: Baseline) -> None:
        for seat, results in self._results.items():
            for token in holders(self._game.rules):
                starts = self._game.states.by_stake(seat, token)
                not_cleared = baseline.opening(seat, token) & (results[starts] == NOT_KNOWN)
                baseline.note_start(
                    seat, token, self.beaten[seat][starts] | not_cleared, results[starts]
                )

    def stakes(self, states: dict[Seat, Array], token: Seat | None = None) -> dict[Seat, list[int]]:
        """With the token held by one seat, or by either."""
        found: dict[Seat, list[int]] = {seat: [] for seat in SEATS}
        tokens = holders(self._game.rules, token)
        for seat, mask in states.items():
            rows = [mask[self._game.states.by_stake(seat, holder)] for holder in tokens]
            found[seat] = np.flatnonzero(np.any(rows, axis=0)).tolist()
        return found
