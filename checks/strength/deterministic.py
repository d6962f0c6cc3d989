"""An engine's decisions for exact scores, and the test that other seeds do not change them."""

from math import ceil

import numpy as np

from ...solvers.rules import Seat
from ..ask.questions import Wanted
from ..judge.log import Log
from ..play.players import RANDOM, MustSample, Rated
from ..truth.auctions import Decisions
from ..truth.results import Array
from .strategy import Decide

# The first layers have few states, and those count most. So they are asked several times more.
ANSWERS_COMPARED, MOST_ROUNDS = 4096, 32
ANSWERS_IN_A_SPOT_CHECK = 8192  # of each layer


def unless_random(player: Rated, first: Decide | None = None, *, in_full: bool = True) -> Decide:
    """The player's decisions, or those that `first` holds already. It raises MustSample if the
    player then gives others with another seed: in any state, or unless `in_full` in a sample."""
    player.check_it_can_be_exact()

    def decide(seat: Seat, wanted: Wanted) -> list[Decisions]:
        made = (first or player.decisions)(seat, wanted)
        size = max(sum(len(states) for _, states in wanted), 1)
        step = 1 if in_full else ceil(size / ANSWERS_IN_A_SPOT_CHECK)
        for round in range(min(ceil(ANSWERS_COMPARED / size), MOST_ROUNDS)):
            # Backwards, to show a memory of earlier calls too.
            again = player.decisions(seat, wanted[::-step], -1 - round)
            if not all(map(_are_equal, made[::-step], again)):
                raise MustSample(RANDOM)
        return made

    return decide


def from_log(log: Log) -> Decide:
    """The log must have every state that is asked for."""
    return lambda seat, wanted: [_logged(log, seat, *one) for one in wanted]


def _logged(log: Log, seat: Seat, board: int, states: Array) -> Decisions:
    batches = log.on_board(seat, "play", board)
    by_state = np.zeros((3, log.game.states.size), np.int16)
    for batch in batches:
        for column, codes in zip(by_state, batch.codes, strict=True):
            column[batch.states] = codes
    if not all(_are_equal(by_state[:, one.states], one.codes) for one in batches[:-1]):
        raise MustSample(RANDOM)
    return Decisions(*by_state.take(states, axis=1))


def _are_equal(one: Array | tuple[Array, ...], other: tuple[Array, ...]) -> bool:
    return all(map(np.array_equal, one, other))
