"""Exact scores need a player whose answers follow from the state alone. This tests that."""

from collections.abc import Sequence
from itertools import islice
from math import ceil

import numpy as np

from ..ask.questions import StatesByBoard
from ..play.players import MustSample, ScoredPlayer
from ..settings.model import Settings
from ..truth.results import Array
from .sampled import sampled_games
from .strategy import Strategy

ANSWER_CHANGED = "since an engine gave another answer when it was asked again"
# The first two are for each layer. Early layers have few states and count most, so they are asked
# again in several rounds.
STATES_ASKED_AGAIN, BOARDS_ASKED_AGAIN, MOST_ROUNDS = 2048, 128, 32
GAMES_PLAYED = 30


def check_deterministic(
    player: ScoredPlayer, by_seat: Sequence[Strategy], settings: Settings, in_full: bool = False
) -> None:
    """Raises MustSample unless a new process of the player keeps to those strategies.

    It plays some games, which shows a memory of the last auction. Then it is asked with other
    seeds: about all states if `in_full`, and else about a sample.
    """
    of_seat = {strategy.seat: strategy for strategy in by_seat}
    for one in islice(sampled_games(by_seat[0].game, player, settings), GAMES_PLAYED):
        for position, made in zip(one.history.positions, one.decisions, strict=False):
            if made != of_seat[one.seat].decision(position):
                raise MustSample(ANSWER_CHANGED)
    for strategy in by_seat:
        for layer in strategy.layers:
            wanted = layer[::-1] if in_full else _sample_of(layer)
            rounds = min(ceil(STATES_ASKED_AGAIN / _size(layer)), MOST_ROUNDS)
            check_again(player, strategy, wanted, rounds)


def check_again(
    player: ScoredPlayer, strategy: Strategy, wanted: StatesByBoard, rounds: int = MOST_ROUNDS
) -> None:
    """Raises MustSample unless the player keeps to the strategy with each of some other seeds."""
    before = [strategy.by_board[board].at(states) for board, states in wanted]
    for round in range(rounds):
        if not all(map(_are_equal, before, player.decisions(strategy.seat, wanted, -1 - round))):
            raise MustSample(ANSWER_CHANGED)


def _sample_of(layer: StatesByBoard) -> StatesByBoard:
    """The boards are in reverse order, so that a memory of earlier calls shows too."""
    boards = layer[:: -1 - len(layer) // BOARDS_ASKED_AGAIN]
    step = ceil(_size(boards) / STATES_ASKED_AGAIN)
    return [(board, states[::step]) for board, states in boards]


def _size(wanted: StatesByBoard) -> int:
    return max(sum(len(states) for _, states in wanted), 1)


def _are_equal(one: tuple[Array, ...], other: tuple[Array, ...]) -> bool:
    return all(map(np.array_equal, one, other))
