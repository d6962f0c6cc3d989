"""All that is known of one state."""

from msgspec import Struct

from ...solvers.rules import SEATS, Rules, Seat
from ..judge.fast import safe_bids
from ..model.record import SafeBids
from ..model.terms import RESULTS, WIN, Position, Result
from ..truth.game import SolvedGame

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


def explain(game: SolvedGame, position: Position) -> Explanation:
    board = game.boards.numbers[position.board]
    sure: dict[Seat, int] = {seat: game.guarantee(position, seat) for seat in SEATS}
    lucky: dict[Seat, int] = {seat: game.guarantee(position, seat, lucky=True) for seat in SEATS}
    finished = not game.boards.is_open[board]
    prices: dict[str, dict[Seat, str | None]] = {}
    for seat in SEATS:
        for solver, price in game.price_by_solver(seat, board).items():
            prices.setdefault(solver, {})[seat] = None if price is None else str(price)
    return Explanation(
        rules=game.rules,
        board=position.board,
        stake=position.x_coins,
        o_coins=position.o_coins,
        token=position.token,
        finished=finished,
        prices=prices,
        guarantees={seat: RESULTS[sure[seat]] for seat in SEATS},
        with_lucky_ties={s: RESULTS[lucky[s]] for s in SEATS} if game.rules.ties_unknown else None,
        needs_chance=sure["X"] + lucky["O"] < WIN,
        safe={seat: [] if finished else safe_bids(game, position, seat) for seat in SEATS},
    )
