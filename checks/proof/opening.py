"""What the engine gets from each start of a whole game, now and in the baseline."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from ...solvers.rules import SEATS, Seat
from ..judge.known import NOT_KNOWN, Known
from ..model.terms import LOSS, holders
from ..truth.boards import EMPTY_BOARD
from ..truth.game import SolvedGame
from ..truth.results import Array


class Opening(NamedTuple):
    """For one seat. Each array is by state of the empty board."""

    beaten: Array  # it can be held below its guarantee
    lost: Array
    results: Array  # against the best opponent, or NOT_KNOWN
    newly_beaten: Array
    no_longer_beaten: Array
    gets_less: Array  # than in the baseline's games

    @staticmethod
    def of(
        game: SolvedGame, seat: Seat, starts: Array, gets: Array, known: Known | None, whole: bool
    ) -> "Opening":
        """Only a run that knows the `whole` of every game from a start can clear the engine."""
        asked = np.isin(game.states.all, starts)
        beaten = asked & (gets < game.guarantees(seat)[EMPTY_BOARD])
        was_beaten, got = np.zeros_like(beaten), np.full(len(beaten), NOT_KNOWN)
        if known:
            for token in holders(game.rules):
                by_stake = game.states.by_stake(seat, token)
                was_beaten[by_stake] = known.beaten(seat, token)
                got[by_stake] = known.results(seat, token)
        return Opening(
            beaten=beaten,
            lost=asked & (gets == LOSS),
            results=np.where(asked & whole, gets, NOT_KNOWN),
            newly_beaten=beaten & ~was_beaten,
            no_longer_beaten=asked & whole & was_beaten & ~beaten,
            gets_less=asked & (gets < got),
        )


def stakes(
    game: SolvedGame,
    openings: Mapping[Seat, Opening],
    where: Callable[[Opening], Array],
    token: Seat | None = None,
) -> dict[Seat, list[int]]:
    """For each seat, the stakes at which something holds: with that holder of the token, or any."""
    found: dict[Seat, list[int]] = {seat: [] for seat in SEATS}
    for seat, opening in openings.items():
        rows = [where(opening)[game.states.by_stake(seat, t)] for t in holders(game.rules, token)]
        found[seat] = np.flatnonzero(np.any(rows, axis=0)).tolist()
    return found
