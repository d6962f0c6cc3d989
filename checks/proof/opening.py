"""What the engine gets from each start of a whole game, now and in the baseline."""

from collections.abc import Mapping

import numpy as np

from ...solvers.rules import SEATS, Seat
from ..judge.log import Log
from ..model.terms import LOSS, holders
from ..truth.boards import EMPTY_BOARD
from ..truth.results import Array

NOT_KNOWN = -1  # among results
BySeat = dict[Seat, Array]  # each by state of the empty board


class Openings:
    def __init__(self, log: Log, gets: Mapping[Seat, Array]) -> None:
        """`gets` has the worst result that was found from each start."""
        game = self._game = log.game
        self.gets = gets
        self.beaten: BySeat = {}  # held below its guarantee
        self.lost: BySeat = {}
        self.complete: BySeat = {}  # whether the run knows every game from that start
        self.newly_beaten: BySeat = {}
        self.no_longer_beaten: BySeat = {}
        self.gets_less: BySeat = {}  # than in the baseline
        for seat, now in gets.items():
            starts = (
                log.real_starts(seat) if log.coverage.follows_games else game.states.starts(seat)
            )
            asked = np.isin(game.states.all, starts)
            complete = self.complete[seat] = asked & log.knows_whole_games()
            was_beaten, got = log.starts_before.get(seat, (np.False_, NOT_KNOWN))
            beaten = self.beaten[seat] = asked & (now < game.guarantees[seat][EMPTY_BOARD])
            self.lost[seat] = asked & (now == LOSS)
            self.newly_beaten[seat] = beaten & ~was_beaten
            self.no_longer_beaten[seat] = complete & was_beaten & ~beaten
            # Above the guarantee, a run that meets no fault assumes the best luck with ties. So
            # runs that ask other states can differ there, and only `games` compares such results.
            comparable = beaten | (complete & log.coverage.follows_games)
            self.gets_less[seat] = comparable & (now < got)

    def stakes(self, starts: BySeat, token: Seat | None = None) -> dict[Seat, list[int]]:
        """Those of some starts: with the token held by one seat, or by either."""
        found: dict[Seat, list[int]] = {seat: [] for seat in SEATS}
        tokens = holders(self._game.rules, token)
        for seat, mask in starts.items():
            rows = [mask[self._game.states.by_stake(seat, holder)] for holder in tokens]
            found[seat] = np.flatnonzero(np.any(rows, axis=0)).tolist()
        return found
