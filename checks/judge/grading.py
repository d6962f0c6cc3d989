"""Grades rows of answers as `definition.py` does one, and names the cause of each fault."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...solvers.rules import Seat
from ..ask.answers import Answer, Answers
from ..engines.values import RAISED
from ..model.terms import DRAW, FORFEIT
from ..truth.auctions import Auctions, Decisions
from ..truth.game import SolvedGame
from ..truth.results import Array
from .causes import code_of, why_forfeited, why_unsafe
from .definition import Grade, is_price
from .fast import secured


class Graded(NamedTuple):
    """Answers with two more columns: each one's `Grade`, and the key of its group of faults.

    A key is the code of the cause, until a baseline adds to it (see `tally.py`). 0 is no fault.
    """

    answers: Answers
    grades: Array
    groups: Array

    def row(self, row: int) -> Answer:
        return self.answers[row]._replace(grade=self.grades.item(row), group=self.groups.item(row))

    def worst_rows(self) -> Array | slice:
        """A state counts once, by the first of its worst answers. By board, and then by state."""
        ends = [(one.board, one.states[0], one.states[-1]) for one in self.answers.batches]
        if all((a, last) < (b, first) for (a, _, last), (b, first, _) in pairwise(ends)):
            return slice(None)  # no state has two answers, and they are in order
        keys = self.answers.boards << 32 | self.answers.states
        order = np.argsort(keys << 3 | max(Grade) - self.grades, kind="stable")
        return order[np.diff(keys[order], prepend=-1) != 0]


def grade(game: SolvedGame, answers: Answers) -> Graded:
    if answers.op != "play":
        return grade_claims(answers, _are_true(game, answers))
    grades, causes = grade_decisions(game, answers.seat, *answers.grid)
    return Graded(answers, grades.ravel(), causes.ravel())


def grade_decisions(
    game: SolvedGame, seat: Seat, boards: Array, states: Array, made: Decisions
) -> tuple[Array, Array]:
    """The grades and the causes. The boards are of one layer, and the arrays are broadcast."""
    sure, lucky = game.guarantees(seat), game.with_luck(seat)
    auctions = Auctions(game, seat, boards, states, made)
    at_best, due = secured(auctions, lucky), sure.at(boards, states)
    grades, causes = (
        np.full(at_best.shape, Grade.RIGHT, np.uint8),
        np.zeros(at_best.shape, np.uint8),
    )
    if game.rules.ties_unknown:
        at_worst = secured(auctions, sure, lucky=False)
        grades[at_worst < lucky.at(boards, states)] = Grade.NOT_JUDGED

    faulty = at_best < due
    if (forfeits := faulty & (at_best == FORFEIT)).any():
        grades[forfeits] = Grade.FORFEITS
        np.copyto(causes, why_forfeited(auctions, states, made), where=forfeits)
    if (unsafe := faulty & ~forfeits).any():
        grades[unsafe] = np.where(at_best[unsafe] == DRAW, Grade.SECURES_DRAW, Grade.SECURES_LOSS)
        on, at = (np.broadcast_to(part, unsafe.shape)[unsafe] for part in (boards, states))
        causes[unsafe] = why_unsafe(game, seat, on, at, made.take(unsafe))
    return grades, causes


def grade_claims(claims: Answers, are_true: Array) -> Graded:
    cases = [claims.codes[0] == RAISED, are_true]
    grades = np.select(cases, [Grade.FORFEITS, Grade.RIGHT], Grade.WRONG_CLAIM)
    raised, wrong = (int(code_of(name)) for name in (f"{claims.op}_raised", f"wrong_{claims.op}"))
    causes = np.select(cases, [raised, 0], wrong)
    return Graded(claims, grades.astype(np.uint8), causes.astype(np.uint8))


def _are_true(game: SolvedGame, claims: Answers) -> Array:
    seat = claims.seat
    if claims.op == "outcome":
        said, where = claims.codes[0], (claims.boards, claims.states)
        return (game.guarantees(seat).at(*where) <= said) & (
            said <= game.with_luck(seat).at(*where)
        )
    return np.array(
        [
            is_price(Answer(batch, 0).said(), game.price(seat, batch.board), game.rules.cells)
            for batch in claims.batches
        ]
    )
