"""What decisions secure, as `definition.secures` says, for whole arrays of them."""

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

import numpy as np

from ...solvers.rules import OTHER, Seat
from ..ask.answers import Answers
from ..model.auction import chooser, free_squares
from ..model.record import SafeBids
from ..model.terms import FORFEIT, LOSS, WIN, Position
from ..truth.auctions import Auctions, Decisions
from ..truth.game import SolvedGame
from ..truth.results import Array, Results
from ..truth.runs import runs_of


class Secured(NamedTuple):
    """The least result if the seat wins the auction and if it loses it. WIN where it cannot."""

    if_won: Array
    if_lost: Array

    @property
    def least(self) -> Array:
        return np.minimum(self.if_won, self.if_lost)


def secured(auctions: Auctions, later: Results, *, lucky: bool = True) -> Secured:
    """The branches hold every reply, so the least over them is the least over the replies."""
    game = auctions.game
    boards, place = np.unique(auctions.boards, return_inverse=True)
    after_their_mark = later.worst_of(game.boards.moves(OTHER[auctions.seat], boards))
    found: dict[tuple[bool, bool], Array] = {}
    for branch in auctions.branches:
        if branch.won:
            results = later.least(auctions.move, branch.first, branch.last)
            results = np.where(auctions.move < 0, FORFEIT, results)
        else:
            results = after_their_mark.least(place, branch.first, branch.last)
        found[branch.won, branch.tied] = np.where(branch.open, results, WIN)
    if lucky and game.rules.ties_unknown and (True, True) in found:
        won_is_better = found[True, True] >= found[False, True]
        found[True, True] = np.where(won_is_better, found[True, True], WIN)
        found[False, True] = np.where(won_is_better, WIN, found[False, True])
    start = np.where(auctions.forfeits, np.int8(FORFEIT), np.int8(WIN))
    return Secured(
        reduce(np.minimum, (r for (won, _), r in found.items() if won), start),
        reduce(
            np.minimum, (r for (won, _), r in found.items() if not won), np.full_like(start, WIN)
        ),
    )


def safe_bids(game: SolvedGame, position: Position, seat: Seat) -> list[SafeBids]:
    """For each free square that has any. Under unknown ties: those that are not findings."""
    board, state = game.locate(position, seat)
    spends = (True, False) if chooser(game.rules, position.token) == seat else (None,)
    options = [(square, spend) for square in free_squares(position.board) for spend in spends]
    decisions = Decisions(
        *np.broadcast_arrays(
            np.arange(position.purses(seat)[0] + 1),
            np.array([[square] for square, _ in options]),
            np.array([[spend is not False] for _, spend in options]),
        )
    )
    auctions = Auctions(game, seat, np.array([board]), np.array([state]), decisions)
    safe = secured(auctions, game.with_luck(seat)).least >= game.guarantee(position, seat)
    return [
        SafeBids(square, runs_of(bids), spend)
        for (square, spend), bids in zip(options, safe, strict=True)
        if bids.any()
    ]


def results_against_best(
    game: SolvedGame, seat: Seat, last_layer_first: Iterable[tuple[Array, list[Answers]]]
) -> Results:
    """What the engine gets against an opponent who knows every answer that it gave.

    That is what its decision secures, if the results that follow are these very ones. Where it
    was not asked it is taken to be perfect, so it is never blamed unheard.
    """
    perfect = game.with_luck(seat)
    results = perfect.copy()
    for boards, rounds in last_layer_first:
        least = perfect[boards]
        for answers in rounds:
            auctions = Auctions(game, seat, boards[:, None], game.states.all, answers.decisions)
            gets = np.maximum(secured(auctions, results).least, LOSS)
            np.minimum(least, gets, out=least, where=answers.asked("play"))
        results[boards] = least
    return results
