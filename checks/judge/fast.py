"""What decisions secure, as `PlainJudge.secures` says, for whole arrays of them."""

from functools import reduce

import numpy as np

from ...solvers.rules import OTHER, Seat
from ..model.auction import chooser, free_squares
from ..model.finding import SafeBids
from ..model.terms import DRAW, FORFEIT, WIN, Position
from ..truth.auctions import Auctions, Decisions
from ..truth.boards import NO_BOARD
from ..truth.game import SolvedGame
from ..truth.results import Array, Results, distinct
from ..truth.runs import runs_of


def secured(auctions: Auctions, later: Results, *, lucky: bool = True) -> Array:
    """The branches hold every reply, so the least over them is the least over the replies."""
    after_their_best, place = after_their_mark(auctions, later)
    outright: list[Array] = []
    by_a_tie: list[Array] = []
    for branch in auctions.branches:
        if branch.won:
            results = later.least(auctions.move, branch.first, branch.last)
            np.copyto(results, FORFEIT, where=auctions.move == NO_BOARD)
        else:
            results = after_their_best.least(place, branch.first, branch.last)
        np.copyto(results, WIN, where=~branch.open)
        (by_a_tie if branch.tied else outright).append(results)
    if lucky and auctions.game.rules.ties_unknown and by_a_tie:
        by_a_tie = [np.maximum(*by_a_tie)]
    at_most = np.where(auctions.forfeits, np.int8(FORFEIT), np.int8(WIN))
    np.copyto(at_most, DRAW, where=auctions.endless)
    return reduce(np.minimum, outright + by_a_tie, at_most)


def after_their_mark(auctions: Auctions, later: Results) -> tuple[Results, Array]:
    """The results once the other seat has taken its best square, and each board's place in them."""
    boards, places = distinct(auctions.boards)
    return later.worst_of(auctions.game.boards.moves(OTHER[auctions.seat], boards)), places


def is_safe(auctions: Auctions) -> Array:
    """Whether each decision is safe, whichever way ties of unknown rule go."""
    sure = auctions.game.guarantees[auctions.seat]
    return secured(auctions, sure, lucky=False) >= sure.at(auctions.boards, auctions.states)


def safe_bids(game: SolvedGame, position: Position, seat: Seat) -> list[SafeBids]:
    """For each free square that has any."""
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
    safe = is_safe(Auctions(game, seat, np.array([board]), np.array([state]), decisions))
    return [
        SafeBids(square, runs_of(bids), spend)
        for (square, spend), bids in zip(options, safe, strict=True)
        if bids.any()
    ]
