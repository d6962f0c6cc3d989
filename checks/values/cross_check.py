"""The checks that every solved value passes before it is used."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from threading import Lock
from typing import NoReturn

import numpy as np
from msgspec import UNSET
from msgspec.structs import replace

from ...solvers.brute.solve import solve as solve_by_brute
from ...solvers.rules import Rules
from ..model.errors import InternalError
from ..model.progress import ignore
from ..model.terms import WIN
from ..truth.boards import EMPTY_BOARD
from ..truth.game import SolvedGame
from ..truth.results import ONE, Array
from .floors import UNSOLVED, FloorRow, Floors

WIDEST_BOUNDS = Fraction(1, 10**6)
_in_turn = Lock()


def values_add_up_to_one(game: SolvedGame, row: FloorRow) -> Array:
    """The two seats' floors are proved apart, and must add up to almost 1."""
    left = ONE - row.floors.astype(np.int64).sum(axis=0)
    return (left >= 0) & (left <= int(WIDEST_BOUNDS * ONE))


def values_lie_between_the_guarantees(game: SolvedGame, row: FloorRow) -> Array:
    """Neither seat's floor takes any of what the other is sure of."""
    x, o = (game.guarantees[seat][row.board].astype(np.int64) for seat in ("X", "O"))
    others_sure = np.array([o[game.states.as_other_sees], x]) * (ONE // WIN)
    return (row.floors + others_sure).max(axis=0) <= ONE


CHECKS = (values_add_up_to_one, values_lie_between_the_guarantees)


def check(game: SolvedGame, row: FloorRow) -> None:
    """Raises InternalError unless the row passes, and sympy agrees on a small game like it."""
    for holds in CHECKS:
        if (fails := ~holds(game, row) & (row.floors[0] != UNSOLVED)).any():
            raise InternalError(_failure(holds.__name__, game, row.board, int(fails.argmax())))
    with _in_turn:
        _check_a_small_game(replace(game.rules, rows=1, columns=4, lines=UNSET, pot=4))


def fractions_disagree(rules: Rules) -> Iterator[str]:
    """Every state in which the exact solver's value is not within the bounds."""
    from ...solvers.mixed_exact import solve as exact  # sympy is slow to import

    game = SolvedGame(solve_by_brute(rules), _no_prices)
    floors, value, error = Floors(game), exact.solve(rules), exact.error(rules)
    floors.solve(EMPTY_BOARD, game.states.all, ignore)
    for board in range(game.boards.size):
        for state, (x, o) in enumerate(floors[board].floors.T.tolist()):
            due = value(*game.position("X", board, state))
            if not Fraction(x, ONE) - error <= due <= 1 - Fraction(o, ONE) + error:
                yield _failure("fractions_agree", game, board, state)


@cache
def _check_a_small_game(rules: Rules) -> None:
    if failure := next(fractions_disagree(rules), None):
        raise InternalError(failure)


def _no_prices() -> NoReturn:
    raise InternalError("values need no prices, so the other solvers have not run")


def _failure(name: str, game: SolvedGame, board: int, state: int) -> str:
    marks, x_coins, o_coins, _ = game.position("X", board, state)
    return f"the check {name} fails on {marks}, where X has {x_coins} and O has {o_coins}"
