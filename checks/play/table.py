"""The solved game as CSV."""

import csv
import io
from functools import partial

import numpy as np

from ...solvers.rules import SEATS
from ..model.terms import DRAW, WIN, holders
from ..truth.game import SolvedGame
from ..truth.results import Array

HEADER = ("board", "token", "x_price", "o_price", "x_draws_from", "x_wins_from", "irregular")


def as_csv(game: SolvedGame) -> str:
    summaries = {
        token: game.guarantees("X").per_board(partial(_summary, game.states.by_stake("X", token)))(
            np.arange(game.boards.size)
        )
        for token in holders(game.rules)
    }
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(HEADER)
    for board, name in enumerate(game.boards.names):
        prices = [game.price(seat, board) for seat in SEATS]
        for token, by_board in summaries.items():
            writer.writerow([name, token, *prices, *by_board[board]])
    return text.getvalue()


def _summary(by_stake: Array, guarantees: Array) -> Array:
    results = guarantees[by_stake]
    reached = (results >= goal for goal in (DRAW, WIN))
    least = [int(stakes.argmax()) if stakes.any() else None for stakes in reached]
    return np.array([*least, int((np.diff(results) < 0).any())], object)
