"""Asking an engine with other seeds, to see what depends on chance. It is only a sample."""

from collections.abc import Iterator

import numpy as np

from ...solvers.rules import Seat
from ..ask.answers import Answers
from ..ask.questions import Questions
from ..engines.engine import Engine
from ..judge.definition import FAULTY
from ..judge.log import Log
from ..model.finding import Finding
from ..model.terms import Op, Position
from ..truth.results import Array

SEEDS_TRIED, STATES_TRIED = 30, 32


def varies(log: Log, engine: Engine, finding: Finding) -> bool:
    """Whether the finding's question has more than one answer."""
    seat, op = finding.seat, finding.question.op
    board, state = log.game.locate(finding.position, seat)
    heard = (one[0] for one in _with_each_seed(log, engine, seat, op, board, np.array([state])))
    return len({answer.value for answer in (*log.at(seat, op, board, state), *heard)}) > 1


def errs_by_chance(log: Log, engine: Engine, op: Op, seat: Seat, position: Position) -> bool:
    """Whether that state is ever wrong, or another on its board is wrong with only some seeds.

    A change to such an engine moves its faults, and mends none.
    """
    states, (board, state) = log.game.states, log.game.locate(position, seat)
    some = np.union1d(states.all[:: states.size // STATES_TRIED + 1], [state])
    heard = list(_with_each_seed(log, engine, seat, op, board, some))
    faulty = np.array([answers.grades >= FAULTY for answers in heard])
    ever, always = faulty.any(axis=0), faulty.all(axis=0)
    return bool((ever & (~always | (heard[0].states == state))).any())


def _with_each_seed(
    log: Log, engine: Engine, seat: Seat, op: Op, board: int, states: Array
) -> Iterator[Answers]:
    questions = Questions(log.game, log.seed)
    for round in range(SEEDS_TRIED):
        heard = questions.ask(engine, seat, [(board, states)], [op], round)
        yield log.graded(sorted(heard, key=lambda batch: batch.states[0]))
