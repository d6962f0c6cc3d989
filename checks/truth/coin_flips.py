"""The same board with no money: a fair coin says who places each mark."""

from math import factorial

import numpy as np

from ...solvers.rules import OTHER, Seat
from .boards import Boards
from .results import Array


def no_line_chances(boards: Boards, seat: Seat, *, best_squares: bool) -> tuple[Array, int]:
    """For each board, the chance that the seat makes no line: numerators, and their denominator."""
    cells = len(boards.names[0])
    whole = 2**cells * (1 if best_squares else factorial(cells))  # so that no division rounds
    chances = np.where(boards.has_line(seat), 0, whole)
    for layer in reversed(boards.layers):
        own, other = chances[boards.moves(seat, layer)], chances[boards.moves(OTHER[seat], layer)]
        if best_squares:
            chances[layer] = (own.min(axis=1) + other.max(axis=1)) // 2
        else:
            chances[layer] = (own + other).sum(axis=1) // (2 * own.shape[1])
    return chances, whole
