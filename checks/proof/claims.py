"""For one seat of a solver, which has claims and no play: each finding is a root of its errors."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import numpy as np

from ..judge.definition import Grade, is_price
from ..model.record import Finding
from ..model.terms import DRAW, RESULTS, WIN
from ..truth.thresholds import distances
from .examples import Example, SeatFaults
from .roots import Wrong, root_of


class ClaimsProof(SeatFaults):
    deepest_first = True

    def finding(self, example: Example) -> Finding:
        finding = super().finding(example)
        goal = WIN if "win" in (finding.claimed, finding.due) else DRAW
        finding.root = root_of(self._game, finding.question.op, example.position, self.seat, goal)
        return finding

    def wrong_claims(self) -> Iterator[Wrong]:
        game, seat = self._game, self.seat
        away = game.guarantees(seat).per_board(partial(distances, game.states))
        for block in self._scope.blocks:
            judged = self._judged(block.number)
            for op, (grades, _) in judged.worst.items():
                wrong = grades == Grade.WRONG_CLAIM
                for row in np.flatnonzero(wrong.any(axis=1)).tolist():
                    board, state = int(block.boards[row]), int(wrong[row].argmax())
                    claim = judged.worst_round(op, row, state).answers.said(op, row, state)
                    if op == "price":
                        says = partial(is_price, claim, cells=game.rules.cells)
                        yield Wrong(op, seat, board, says(Fraction(0)), False, says)
                    else:
                        near = np.isin(away(np.array([board]))[0][wrong[row]], (-1, 0)).all()
                        yield Wrong(op, seat, board, claim == RESULTS[WIN], bool(near))
