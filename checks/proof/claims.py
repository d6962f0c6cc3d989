"""For a solver, which makes claims and does not play: each finding is a root of its errors."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import numpy as np

from ..judge.definition import Grade, is_price
from ..judge.log import Log
from ..model.record import Finding
from ..model.terms import DRAW, RESULTS, WIN
from .prover import Example, Prover
from .roots import Wrong, root_of


class FromClaims(Prover):
    deepest_first = True

    def finding(self, example: Example) -> Finding:
        finding = super().finding(example)
        goal = WIN if "win" in (finding.claimed, finding.due) else DRAW
        finding.root = root_of(self._game, finding.question.op, example.position, self.seat, goal)
        return finding


def wrong_claims(log: Log) -> Iterator[Wrong]:
    """One for each board, seat and kind of claim."""
    game = log.game
    for page in log.read(page for page in log.pages() if page.tally.groups):
        answers, rows = page.answers, np.arange(len(page.grades))[page.worst_rows()]
        rows = rows[page.grades[rows] == Grade.WRONG_CLAIM]
        seat, op, boards = answers.seat, answers.op, answers.boards[rows]
        one_coin_off = np.isin(game.distances(seat, boards, answers.states[rows]), (-1, 0))
        for board in np.unique(boards).tolist():
            claim = answers[int(rows[boards == board][0])].said()
            if op == "price":
                says = partial(is_price, claim, cells=game.rules.cells)
                yield Wrong(op, seat, board, says(Fraction(0)), False, says)
            else:
                near = bool(one_coin_off[boards == board].all())
                yield Wrong(op, seat, board, claim == RESULTS[WIN], near)
