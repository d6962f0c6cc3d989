"""The engine's answers in single states: from the store, or asked now if they are not there."""

from collections.abc import Callable
from functools import lru_cache

from ...solvers.rules import Seat
from ..ask.answers import Answers
from ..ask.questions import Questions
from ..engines.engine import Engine
from ..engines.values import RAISED
from ..judge.blocks import Judged
from ..model.errors import EngineFailure, Refusal
from ..model.terms import Decision, Op, Position


class Unanswered(Exception):
    """The engine failed while it was asked how a game goes on."""


class Recorded:
    def __init__(
        self,
        questions: Questions,
        engine: Engine,
        seat: Seat,
        stored: Callable[[int], tuple[Judged, int]] = lambda _: (Judged([], {}), 0),
    ) -> None:
        """`stored` gives what was judged on a board's block, and the board's row there."""
        self._questions, self._engine, self._game = questions, engine, questions.game
        self._seat: Seat = seat
        self.on_board = stored
        self._ask = lru_cache(None)(self._ask_now)
        self.failure: EngineFailure | Refusal | None = None

    def decisions(self, position: Position) -> list[Decision]:
        board, state = self._game.locate(position, self._seat)
        judged, row = self.on_board(board)
        asked = [a.decision(row, state) for a in judged.answers if a.asked("play")[row, state]]
        return asked or [self._ask("play", board, state).decision(0, state)]

    def is_alike_alone(self, op: Op, board: int, state: int, answers: Answers, row: int) -> bool:
        """Whether the engine gives the same answer when the question comes by itself."""
        try:
            return self._ask(op, board, state).given(op, 0, state) == answers.given(op, row, state)
        except Unanswered:
            return False

    def error(self, op: Op, board: int, state: int, answers: Answers, row: int) -> str:
        """A response has the words of its first error alone, so any other is asked for again."""
        first, text = answers.first_error(op, row, state)
        if first != state:
            try:
                again = self._ask(op, board, state)
            except Unanswered:
                return text
            if again.codes(op)[0, state] == RAISED:
                return again.first_error(op, 0, state)[1]
        return text

    def _ask_now(self, op: Op, board: int, state: int) -> Answers:
        if not self.failure:
            try:
                return self._questions.ask_about(self._engine, op, 0, self._seat, board, [state])
            except (EngineFailure, Refusal) as failure:
                self.failure = failure
        raise Unanswered
