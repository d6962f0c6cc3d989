"""The engine's answers in single states: from the spool, or asked now if they are not there."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...solvers.brute.table import Array
from ...solvers.rules import Seat
from ..engines.engine import Engine
from ..engines.values import RAISED, UNASKED
from ..errors import EngineFault, Refusal
from ..report.record import Op
from ..survey.blocks import Block
from ..survey.sheet import Decisions, Sheet
from ..survey.survey import Survey


class Spot(NamedTuple):
    board: int
    state: int


class Answer(NamedTuple):
    """One row of a sheet."""

    sheet: Sheet
    row: int

    def decisions(self, states: Array) -> Decisions:
        return Decisions(*(part[self.row, states][None] for part in self.sheet.decisions))


class Unanswered(Exception):
    """The engine failed while it was asked how a game goes on."""


class Recorded:
    def __init__(self, survey: Survey, engine: Engine, seat: Seat) -> None:
        self._survey, self._engine = survey, engine
        self._seat: Seat = seat
        self._sheets = lru_cache(16)(self._read_sheets)
        self._block_of = np.zeros(survey.truth.tree.size, np.intp)
        for block in survey.blocks:
            if block.seat == seat:
                self._block_of[block.boards] = block.number
        self._follow_ups: dict[tuple[Op, Spot], Answer] = {}
        self.fault: EngineFault | Refusal | None = None

    def place_of(self, board: int) -> tuple[Block, int]:
        block = self._survey.blocks[int(self._block_of[board])]
        return block, int(np.searchsorted(block.boards, board))

    def on_board(self, board: int) -> list[Answer]:
        block, row = self.place_of(board)
        return [Answer(sheet, row) for sheet in self._sheets(block.number)]

    def at(self, spot: Spot, op: Op = "play") -> list[Answer]:
        asked = [
            answer
            for answer in self.on_board(spot.board)
            if answer.sheet.codes(op)[answer.row, spot.state] != UNASKED
        ]
        return asked or [self._ask(op, spot)]

    def error(self, answer: Answer, op: Op, spot: Spot) -> str:
        """A reply has the words of its first error alone, so any other is asked for again."""
        first, text = answer.sheet.first_error(op, answer.row, spot.state)
        if first != spot.state:
            try:
                again = self._ask(op, spot).sheet
            except Unanswered:
                return text
            if again.codes(op)[0, spot.state] == RAISED:
                return again.first_error(op, 0, spot.state)[1]
        return text

    def _read_sheets(self, block_number: int) -> list[Sheet]:
        return self._survey.spool.sheets(self._survey.blocks[block_number])

    def _ask(self, op: Op, spot: Spot) -> Answer:
        if (op, spot) not in self._follow_ups:
            if self.fault:
                raise Unanswered
            try:
                sheet = self._survey.questions.ask_about(
                    self._engine, op, 0, self._seat, spot.board, [spot.state]
                )
            except (EngineFault, Refusal) as fault:
                self.fault = fault
                raise Unanswered from None
            self._follow_ups[op, spot] = Answer(sheet, 0)
        return self._follow_ups[op, spot]
