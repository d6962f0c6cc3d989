"""All that is known of one state, or of one board."""

import numpy as np
from msgspec import Struct

from ...solvers.rules import SEATS, Rules, Seat
from ..judge.fast import safe_bids
from ..model.record import SafeBids
from ..model.terms import RESULTS, WIN, Position, Result, holders
from ..truth.game import SolvedGame
from .table import thresholds

SCHEMA = 1


class Explanation(Struct, kw_only=True):
    schema: int = SCHEMA
    rules: Rules
    board: str
    stake: int
    o_coins: int
    token: Seat | None
    finished: bool
    prices: dict[str, dict[Seat, str | None]]  # by solver; None where it has no price
    guarantees: dict[Seat, Result]
    with_lucky_ties: dict[Seat, Result] | None
    needs_chance: bool
    safe: dict[Seat, list[SafeBids]]


class Thresholds(Struct):
    """In the seat's own coins, with all of the pot in the two purses."""

    seat: Seat
    token: Seat | None
    draws_from: int | None
    wins_from: int | None
    irregular: int


class Overview(Struct, kw_only=True):
    schema: int = SCHEMA
    rules: Rules
    board: str
    finished: bool
    prices: dict[str, dict[Seat, str | None]]
    thresholds: list[Thresholds]


def overview_of(game: SolvedGame, name: str, token: Seat | None) -> Overview:
    board = game.boards.numbers[name]
    return Overview(
        rules=game.rules,
        board=name,
        finished=not game.boards.is_open[board],
        prices=_prices(game, board),
        thresholds=[
            Thresholds(seat, holder, *thresholds(game, seat, holder, np.array([board]))[0])
            for seat in SEATS
            for holder in holders(game.rules, token)
        ],
    )


def _prices(game: SolvedGame, board: int) -> dict[str, dict[Seat, str | None]]:
    prices: dict[str, dict[Seat, str | None]] = {}
    for seat in SEATS:
        for solver, price in game.price_by_solver(seat, board).items():
            prices.setdefault(solver, {})[seat] = None if price is None else str(price)
    return prices


def explain(game: SolvedGame, position: Position) -> Explanation:
    board = game.boards.numbers[position.board]
    sure: dict[Seat, int] = {seat: game.guarantee(position, seat) for seat in SEATS}
    lucky: dict[Seat, int] = {seat: game.guarantee(position, seat, lucky=True) for seat in SEATS}
    finished = not game.boards.is_open[board]
    return Explanation(
        rules=game.rules,
        board=position.board,
        stake=position.x_coins,
        o_coins=position.o_coins,
        token=position.token,
        finished=finished,
        prices=_prices(game, board),
        guarantees={seat: RESULTS[sure[seat]] for seat in SEATS},
        with_lucky_ties={s: RESULTS[lucky[s]] for s in SEATS} if game.rules.ties_unknown else None,
        needs_chance=sure["X"] + lucky["O"] < WIN,
        safe={seat: [] if finished else safe_bids(game, position, seat) for seat in SEATS},
    )
