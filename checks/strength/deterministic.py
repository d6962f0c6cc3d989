"""Exact scores need a player whose answers follow from the state alone. This tests that."""

from math import ceil

import numpy as np

from ...solvers.rules import Seat
from ..ask.questions import Wanted
from ..judge.log import Log
from ..play.players import RANDOM, MustSample, Rated
from ..truth.auctions import Decisions
from ..truth.results import Array
from .strategy import Decide

# Of each layer. The first layers have fewer, and count most, so they are asked several times more.
ANSWERS_COMPARED, BOARDS_COMPARED, MOST_ROUNDS = 2048, 128, 32


def unless_random(player: Rated, *, in_full: bool = False) -> Decide:
    """The player's decisions, with `check_layer` after each layer, so that it can stop early."""
    player.check_it_can_be_exact()

    def decide(seat: Seat, wanted: Wanted) -> list[Decisions]:
        check_layer(player, seat, wanted, made := player.decisions(seat, wanted), in_full)
        return made

    return decide


def check_layer(
    player: Rated, seat: Seat, wanted: Wanted, made: list[Decisions], in_full: bool
) -> None:
    """Ask for all of those decisions again, or for a sample."""
    # Backwards, to show a memory of earlier calls too.
    boards = slice(None, None, -1 if in_full else -1 - len(wanted) // BOARDS_COMPARED)
    size = max(sum(len(states) for _, states in wanted[boards]), 1)
    some = slice(None, None, 1 if in_full else ceil(size / ANSWERS_COMPARED))
    again = [(board, states[some]) for board, states in wanted[boards]]
    rounds = min(ceil(ANSWERS_COMPARED / size), MOST_ROUNDS)
    check_again(player, seat, again, [one.take(some) for one in made[boards]], rounds)


def check_again(
    player: Rated, seat: Seat, wanted: Wanted, made: list[Decisions], rounds: int = MOST_ROUNDS
) -> None:
    """Raises MustSample unless the player makes those decisions with each of some other seeds."""
    for round in range(rounds):
        if not all(map(_are_equal, made, player.decisions(seat, wanted, -1 - round))):
            raise MustSample(RANDOM)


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
