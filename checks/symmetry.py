"""Boards that are the same game: turned, reflected or with the colours swapped."""

from collections.abc import Iterable

import numpy as np

from ..solvers.brute.table import Array
from .states import Truth


def symmetries(truth: Truth) -> list[Array]:
    """For each symmetry of the grid, the board that each board becomes (-1 if there is none)."""
    rules = truth.rules
    grid = np.arange(rules.cells).reshape(rules.rows, rules.columns)
    turned = [np.rot90(side, turns) for side in (grid, grid.T) for turns in range(4)]
    orders = [image.ravel() for image in turned if image.shape == grid.shape]
    lines = {frozenset(line) for line in rules.lines or ()}
    kept = [o for o in orders if {frozenset(o[list(line)].tolist()) for line in lines} == lines]
    return _numbers(truth, (truth.tree.marks[:, order] for order in kept))


def colours_swapped(truth: Truth) -> Array:
    return _numbers(truth, [np.array([0, 2, 1], np.int8)[truth.tree.marks]])[0]


def _numbers(truth: Truth, images: Iterable[Array]) -> list[Array]:
    weights = 3 ** np.arange(truth.rules.cells, dtype=np.int32)
    number_of = np.full(3**truth.rules.cells, -1, np.int32)
    number_of[truth.tree.marks @ weights] = np.arange(truth.tree.size)
    return [number_of[marks @ weights] for marks in images]
