"""Faults that first show while the findings are proved. They wait here until they are logged."""

import numpy as np

from ...solvers.rules import Seat
from ..ask.answers import Answer, Answers, Batch
from ..judge.definition import FAULTY
from ..judge.log import Log
from ..model.terms import Op


class LateFaults:
    def __init__(self) -> None:
        self.answers: list[Answer] = []  # each is worse than any that the log has in its state

    def count(self) -> int:
        """As in the log, a question counts once."""
        return len(set(map(_question_of, self.answers)))

    def hear(self, log: Log, batch: Batch) -> Answers:
        """Grade the answers, and keep the faults that are worse than the log's."""
        batch.late = True
        answers = log.graded([batch])
        logged = log.on_board(batch.seat, batch.op, batch.board)
        same_request = (one for one in logged if np.array_equal(one.states, batch.states))
        if not any(map(batch.says_the_same, same_request)):
            faults = (answers[row] for row in np.flatnonzero(answers.grades >= FAULTY).tolist())
            self.answers += (fault for fault in faults if _is_worse_than_logged(log, fault))
        return answers

    def forget_what_is_logged(self, log: Log) -> None:
        self.answers = [fault for fault in self.answers if _is_worse_than_logged(log, fault)]


def _is_worse_than_logged(log: Log, answer: Answer) -> bool:
    return all(logged.rank < answer.rank for logged in log.at(*_question_of(answer)))


def _question_of(answer: Answer) -> tuple[Seat, Op, int, int]:
    return answer.batch.seat, answer.batch.op, answer.batch.board, answer.state
