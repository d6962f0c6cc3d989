"""Grades rows of answers as `definition.py` does one, and names the cause of each fault."""

import numpy as np

from ..ask.answers import Answer, Answers
from ..engines.values import RAISED
from ..model.terms import DRAW, FORFEIT
from ..truth.auctions import Auctions
from ..truth.game import SolvedGame
from ..truth.results import Array
from .causes import code_of, why_forfeited, why_unsafe
from .definition import FAULTY, Grade, is_price
from .fast import secured


def grade(game: SolvedGame, answers: Answers) -> None:
    if answers.op == "play":
        auctions = Auctions(game, answers.seat, *answers.grid)
        grades = grade_decisions(auctions)
        answers.grades, answers.groups = grades.ravel(), _causes(auctions, grades).ravel()
    else:
        grade_claims(answers, _are_true(game, answers))


def grade_decisions(auctions: Auctions) -> Array:
    game, where = auctions.game, (auctions.boards, auctions.states)
    sure, lucky = game.guarantees[auctions.seat], game.with_luck[auctions.seat]
    at_best, due = secured(auctions, lucky), sure.at(*where)
    grades = np.full(at_best.shape, Grade.RIGHT, np.uint8)
    if game.rules.ties_unknown:
        at_worst = secured(auctions, sure, lucky=False)
        grades[at_worst < lucky.at(*where)] = Grade.NOT_JUDGED
    faulty = at_best < due
    grades[faulty] = np.where(at_best[faulty] == DRAW, Grade.SECURES_DRAW, Grade.SECURES_LOSS)
    grades[at_best == FORFEIT] = Grade.FORFEITS
    return grades


def _causes(auctions: Auctions, grades: Array) -> Array:
    causes, where = np.zeros_like(grades), (auctions.boards, auctions.states)
    if (forfeits := grades == Grade.FORFEITS).any():
        np.copyto(causes, why_forfeited(auctions), where=forfeits)
    if (unsafe := (grades >= FAULTY) & ~forfeits).any():
        boards, states = (np.broadcast_to(part, unsafe.shape)[unsafe] for part in where)
        made = auctions.decisions.take(unsafe)
        causes[unsafe] = why_unsafe(auctions.game, auctions.seat, boards, states, made)
    return causes


def grade_claims(claims: Answers, are_true: Array) -> None:
    grades = np.where(are_true, Grade.RIGHT, Grade.WRONG_CLAIM)
    causes = np.where(are_true, 0, code_of(f"wrong_{claims.op}"))
    if (raised := claims.codes[0] == RAISED).any():
        grades[raised], causes[raised] = Grade.FORFEITS, code_of(f"{claims.op}_raised")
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
