"""The solved game as CSV."""

import csv
import io

import numpy as np

from ...solvers.brute.table import DRAW, WIN, Array
from ...solvers.rules import SEATS
from ..cross.answers import Answers
from ..states import by_stake, holders

HEADER = ("board", "token", "x_price", "o_price", "x_draws_from", "x_wins_from", "irregular")


def as_csv(answers: Answers) -> str:
    truth, guarantees = answers.truth, answers.truth.guarantees("X")
    summaries = {
        token: list(map(_summary, guarantees.rows[:, by_stake(truth, "X", token)]))
        for token in holders(truth.rules)
    }
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(HEADER)
    for board, name in enumerate(truth.tree.names):
        prices = [answers.true_prices[seat][board] for seat in SEATS]
        for token, by_row in summaries.items():
            writer.writerow([name, token, *prices, *by_row[guarantees.row_of[board]]])
    return text.getvalue()


def _summary(results: Array) -> tuple[int | None, ...]:
    reached = (results >= goal for goal in (DRAW, WIN))
    least = [int(stakes.argmax()) if stakes.any() else None for stakes in reached]
    return (*least, int((np.diff(results) < 0).any()))
