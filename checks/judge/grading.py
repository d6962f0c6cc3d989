"""Grades rows of answers as `definition.py` does one, and names the cause of each fault."""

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


def grade(game: SolvedGame, answers: Answers) -> None:
    if answers.op == "play":
        grades, causes = grade_decisions(game, answers.seat, *answers.grid)
        answers.grades, answers.groups = grades.ravel(), causes.ravel()
    else:
        grade_claims(answers, _are_true(game, answers))


def grade_decisions(
    game: SolvedGame, seat: Seat, boards: Array, states: Array, made: Decisions
) -> tuple[Array, Array]:
    """The grades and the causes. The boards are of one layer, and the arrays are broadcast."""
    sure, lucky = game.guarantees[seat], game.with_luck[seat]
    auctions = Auctions(game, seat, boards, states, made)
    at_best, due = secured(auctions, lucky), sure.at(boards, states)
    grades = np.full(at_best.shape, Grade.RIGHT, np.uint8)
    causes = np.zeros_like(grades)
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


def grade_claims(claims: Answers, are_true: Array) -> None:
    cases = [claims.codes[0] == RAISED, are_true]
    grades = np.select(cases, [Grade.FORFEITS, Grade.RIGHT], Grade.WRONG_CLAIM)
    raised, wrong = (int(code_of(name)) for name in (f"{claims.op}_raised", f"wrong_{claims.op}"))
    causes = np.select(cases, [raised, 0], wrong)
    claims.grades, claims.groups = grades.astype(np.uint8), causes.astype(np.uint8)


def _are_true(game: SolvedGame, claims: Answers) -> Array:
    seat = claims.seat
    if claims.op == "outcome":
        said, where = claims.codes[0], (claims.boards, claims.states)
        return (game.guarantees[seat].at(*where) <= said) & (
            said <= game.with_luck[seat].at(*where)
        )
    return np.array(
        [
            is_price(Answer(batch, 0).said(), game.price(seat, batch.board), game.rules.cells)
            for batch in claims.batches
        ]
    )
