"""Grades arrays of answers as `definition.py` does one, and names the cause of each fault."""

from typing import NamedTuple

import numpy as np

from ...solvers.rules import Seat
from ..ask.answers import Answers
from ..engines.values import NOT_A_VALUE, RAISED, UNASKED
from ..model.terms import DRAW, FORFEIT, Op
from ..truth.auctions import Auctions, Decisions
from ..truth.game import SolvedGame
from ..truth.results import Array
from .causes import code_of, why_forfeited, why_unsafe
from .definition import Grade, is_price
from .fast import secured


class Grades(NamedTuple):
    """For one kind of question, shaped like its answers."""

    grades: Array
    causes: Array

    def or_worse(self, later: "Grades") -> "Grades":
        worse = later.grades > self.grades
        return Grades(*(np.where(worse, new, old) for new, old in zip(later, self, strict=True)))


class Graded(NamedTuple):
    answers: Answers
    by_op: dict[Op, Grades]


def grade(game: SolvedGame, seat: Seat, boards: Array, answers: Answers) -> Graded:
    def of(op: Op) -> Grades:
        if op != "play":
            return _grade_claims(game, seat, boards, answers, op)
        asked = answers.asked(op)
        if np.count_nonzero(asked) > asked.size / 2:
            return grade_decisions(game, seat, boards[:, None], game.states.all, answers.decisions)
        rows, states = np.divmod(places := np.flatnonzero(asked), game.states.size)
        found = Grades(np.zeros(asked.shape, np.uint8), np.zeros(asked.shape, np.uint8))
        if places.size:
            made = Decisions(*(part.take(places) for part in answers.decisions))
            grades, causes = grade_decisions(game, seat, boards[rows], states, made)
            found.grades.put(places, grades)
            found.causes.put(places, causes)
        return found

    return Graded(answers, {op: of(op) for op in answers.ops})


def grade_decisions(
    game: SolvedGame, seat: Seat, boards: Array, states: Array, decisions: Decisions
) -> Grades:
    sure, lucky = game.guarantees(seat), game.with_luck(seat)
    auctions = Auctions(game, seat, boards, states, decisions)
    at_best, due = secured(auctions, lucky), sure.at(boards, states)
    asked = decisions.bids != UNASKED
    grades, causes = asked * np.uint8(Grade.RIGHT), np.zeros(asked.shape, np.uint8)
    if game.rules.ties_unknown:
        at_worst = secured(auctions, sure, lucky=False)
        grades[asked & (at_worst < lucky.at(boards, states))] = Grade.NOT_JUDGED

    faulty = asked & (at_best < due)
    if (forfeits := faulty & (at_best == FORFEIT)).any():
        grades[forfeits] = Grade.FORFEITS
        np.copyto(causes, why_forfeited(auctions, states, decisions), where=forfeits)
    if (unsafe := faulty & ~forfeits).any():
        grades[unsafe] = np.where(at_best[unsafe] == DRAW, Grade.SECURES_DRAW, Grade.SECURES_LOSS)
        on, at = (np.broadcast_to(part, unsafe.shape)[unsafe] for part in (boards, states))
        made = Decisions(*(part[unsafe] for part in decisions))
        causes[unsafe] = why_unsafe(game, seat, on, at, made)
    return Grades(grades, causes)


def _grade_claims(game: SolvedGame, seat: Seat, boards: Array, answers: Answers, op: Op) -> Grades:
    claims = answers.codes(op)
    if op == "outcome":
        right = (game.guarantees(seat)[boards] <= claims) & (claims <= game.with_luck(seat)[boards])
    else:
        right = np.zeros(claims.shape, np.bool_)
        for row in np.flatnonzero(claims == NOT_A_VALUE).tolist():
            price = game.price(seat, int(boards[row]))
            right[row] = is_price(answers.said(op, row, 0), price, game.rules.cells)
    cases = [claims == UNASKED, claims == RAISED, right]
    grades = np.array([Grade.UNASKED, Grade.FORFEITS, Grade.RIGHT, Grade.WRONG_CLAIM], np.uint8)
    causes = np.array([0, code_of(f"{op}_raised"), 0, code_of(f"wrong_{op}")], np.uint8)
    return Grades(
        *(np.select(cases, list(by_case[:-1]), by_case[-1]) for by_case in (grades, causes))
    )
