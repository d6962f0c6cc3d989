"""The same board with no money: a fair coin says who places each mark."""

from math import factorial

import numpy as np

from ...solvers.brute.table import Array
from ...solvers.brute.tree import DIGIT, Tree
from ...solvers.rules import OTHER, Seat


def no_line_chances(tree: Tree, seat: Seat, *, best_squares: bool) -> tuple[Array, int]:
    """For each board, the chance that the seat makes no line: numerators, and their denominator."""
    cells = tree.marks.shape[1]
    whole = 2**cells * (1 if best_squares else factorial(cells))  # so that no division rounds
    chances = np.where(tree.winner == DIGIT[seat], 0, whole)
    for boards in reversed(tree.layers):
        own, other = chances[tree.moves(seat, boards)], chances[tree.moves(OTHER[seat], boards)]
        if best_squares:
            chances[boards] = (own.min(axis=1) + other.max(axis=1)) // 2
        else:
            chances[boards] = (own + other).sum(axis=1) // (2 * own.shape[1])
    return chances, whole
