"""An engine's answers in single states: from the log, or asked now if they are not there."""

from contextlib import suppress
from functools import cache

import numpy as np

from ...solvers.rules import Seat
from ..ask.answers import Answer
from ..ask.questions import Questions
from ..engines.engine import Engine
from ..engines.values import RAISED
from ..judge.log import Log
from ..model.errors import EngineFailure, Refusal
from ..model.record import Failure
from ..model.terms import Decision, Op, Position


class Unanswered(Exception):
    """The engine failed while it was asked one more question. The log has the failure."""


class Recorded:
    def __init__(self, log: Log, seat: Seat, engine: Engine) -> None:
        self.log, self._engine, self._has_failed = log, engine, False
        self.seat: Seat = seat
        self.alone = cache(self._ask_alone)

    def decisions(self, position: Position) -> list[Decision]:
        where = self.log.game.locate(position, self.seat)
        logged = [answer.decision for answer in self.log.at(self.seat, "play", *where)]
        return logged or [self.alone("play", *where).decision]

    def is_alike_alone(self, answer: Answer) -> bool:
        """Whether the engine gives the same answer when the question comes by itself."""
        again = self._again(answer)
        return again is not None and again.value == answer.value

    def error(self, answer: Answer) -> str:
        """A response has the words of its first error alone, so any other is asked for again."""
        again = self._again(answer) if RAISED in answer.batch.codes[0][: answer.place] else None
        return (again if again and again.raised else answer).batch.error

    def _again(self, answer: Answer) -> Answer | None:
        with suppress(Unanswered):
            return self.alone(answer.batch.op, answer.batch.board, answer.state)

    def _ask_alone(self, op: Op, board: int, state: int) -> Answer:
        if not self._has_failed:
            questions, wanted = Questions(self.log.game, self.log.seed), np.array([state])
            try:
                (batch,) = questions.ask(self._engine, self.seat, [(board, wanted)], [op])
                return Answer(batch, 0)
            except (EngineFailure, Refusal) as failure:
                self._has_failed = True
                self.log.failure = self.log.failure or Failure.of(failure)
        raise Unanswered
