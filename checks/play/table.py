"""The solved game as rows of a table."""

import csv
import io
from collections.abc import Iterable, Iterator

import numpy as np

from ...solvers.rules import SEATS, Seat
from ..model.terms import DRAW, WIN, holders
from ..truth.game import SolvedGame
from ..truth.results import Array

HEADER = ("board", "token", "x_price", "o_price", "x_draws_from", "x_wins_from", "irregular")


def rows_of(game: SolvedGame, boards: Array) -> Iterator[list[object]]:
    summaries = {token: thresholds(game, "X", token, boards) for token in holders(game.rules)}
    for row, board in enumerate(boards.tolist()):
        prices = [game.price(seat, board) for seat in SEATS]
        for token, by_row in summaries.items():
            yield [game.boards.names[board], token, *prices, *by_row[row]]


def as_csv(header: Iterable[str], rows: Iterable[list[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    return text.getvalue()


def thresholds(game: SolvedGame, seat: Seat, token: Seat | None, boards: Array) -> Array:
    """For each board: the least purses that draw and win, or None, and 1 if more can be worse."""
    by_purse = game.states.by_purse(seat, token, game.rules.pot)

    def summary(results: Array) -> Array:
        reached = (results >= goal for goal in (DRAW, WIN))
        least = [int(purses.argmax()) if purses.any() else None for purses in reached]
        return np.array([*least, int((np.diff(results) < 0).any())], object)

    summaries = game.guarantees[seat].per_board(lambda rows: map(summary, rows[:, by_purse]))
    return np.array(summaries(boards))
