"""The perfect player."""

from fractions import Fraction

import numpy as np

from ...solvers.rules import OTHER, Seat
from ..model.auction import free_squares
from ..model.terms import WIN
from ..truth.auctions import Decisions
from ..truth.game import SolvedGame


def perfect_decisions(game: SolvedGame, seat: Seat, board: int) -> Decisions:
    """By state. Where prices decide the game it attacks if it can win, and else defends."""
    if not game.rules.priced:
        return Decisions(*game.least_safe_decisions(seat, board))

    def price_after(whose: Seat, square: int) -> Fraction:
        return game.price(whose, int(game.boards.after(seat, board, square)))

    free, other = free_squares(game.boards.names[board]), OTHER[seat]
    helps = min(free, key=lambda square: price_after(seat, square))
    hurts = max(free, key=lambda square: price_after(other, square))
    attack, defence = (int(game.richman_bid(s, board) * game.rules.pot) for s in (seat, other))
    can_win = game.guarantees(seat)[board] == WIN
    return Decisions(
        np.where(can_win, attack, np.minimum(defence, game.states.mine)),
        np.where(can_win, helps, hurts),
        np.ones_like(can_win),
    )
