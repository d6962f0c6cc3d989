"""A table of prices and thresholds. Each cell is one claim."""

from collections import defaultdict
from functools import cache

import numpy as np
from msgspec.structs import replace

from ...solvers.rules import Seat
from ..ask.answers import Answers, Batch
from ..ask.recipe import Recipe, ReplayResult
from ..engines.values import NOT_A_VALUE
from ..judge.grading import grade_claims
from ..judge.log import Log
from ..judge.tally import Group
from ..model.errors import Refusal
from ..model.files import File
from ..model.record import LeftOut, Report, WrongCell
from ..model.terms import CLAIM_OPS, Op
from ..model.text import one_line
from ..proof.opening import Openings
from ..proof.result import common_result
from ..settings.caller import Caller, Shard
from ..settings.model import Settings
from ..tables.cells import Cell, read_cells
from ..tables.columns import CLAIMS, op_of, seat_of
from ..tables.judging import WrongClaim, as_finding, patterns, wrong_cells
from ..tables.rows import read_rows
from ..truth.game import SolvedGame
from .source import Source

_OPS: tuple[Op, ...] = (*CLAIM_OPS, "value")
_A_CLAIM = np.array([NOT_A_VALUE])  # which only the cell's text can hold


class TableFile(Source):
    refuses = {
        "scope": "a table takes no --scope or --repeat",
        "repeat": "a table takes no --scope or --repeat",
    }

    def __init__(self, settings: Settings, caller: Caller) -> None:
        self.settings, self._show_progress = settings, caller.shows_progress
        self.name = one_line(settings.engine or "")
        file = File.at(settings.engine or "", caller.start / (settings.folder or ""))
        self._left_out: LeftOut = {}
        self._rows = read_rows(file, settings.rules, self._left_out)
        columns = {column for row in self._rows for column in row.claims}
        judged = {column for column in columns if seat_of(column) in settings.seats}
        if of_the_other_seat := [column for column in CLAIMS if column in columns - judged]:
            self._left_out["other_seat"] = of_the_other_seat
        self.ops = [op for op in _OPS if op in map(op_of, columns)]
        self.coverage = settings.coverage([op for op in _OPS if op in map(op_of, judged)])
        self._judged = cache(self._judge)

    def collect(self, log: Log, shard: Shard) -> None:
        """In the log, a cell's number in the table takes the place of a state."""
        cells, wrong = self._judged(log.game)
        wrong_ids = {cell.id for cell in wrong}
        pages: dict[tuple[Seat, Op], list[Batch]] = defaultdict(list)
        for number, cell in enumerate(cells):
            board, numbers = log.game.boards.numbers[cell.board], np.array([number])
            batch = Batch(cell.seat, cell.op, board, numbers, (_A_CLAIM,), cell=cell.id)
            pages[cell.seat, cell.op].append(batch)
        for batches in pages.values():
            are_true = np.array([batch.cell not in wrong_ids for batch in batches])
            grade_claims(claims := Answers(batches), are_true)
            log.add_page(claims)

    def prove(self, log: Log, report: Report) -> Openings:
        """Each group's finding is its deepest cell, since errors spread from the game's end."""
        if not log.pages() or log.tally().claims < len(self._judged(log.game)[0]):
            return Openings(log, {})
        report.findings.clear()
        wrong, sizes = self._judged(log.game)[1], log.tally().groups
        groups = {
            batch.cell: Group.of(batch.seat, key)
            for answers in log.read(log.pages())
            for batch, key in zip(answers.batches, answers.groups.tolist(), strict=True)
            if key
        }
        deepest: dict[Group, Cell] = {}
        for cell in sorted(wrong, key=lambda cell: cell.board.count(".")):
            deepest.setdefault(groups[cell.id], cell)
        for group, cell in deepest.items():
            finding = as_finding(log.game, cell, wrong[cell])
            report.findings.append(replace(finding, count=sizes[group], baseline=group.novelty))
        report.findings.sort(key=lambda one: not report.plan.fails_on(one.kind, one.baseline))
        report.engine = common_result(log, self.name, self.settings, deepest)
        report.engine.is_table = True
        report.engine.patterns, report.engine.left_out = patterns(log.game, wrong), self._left_out
        if "value" in self.ops:
            report.engine.counts.setdefault("wrong_value", 0)
        for cell, (due, _) in wrong.items():
            where = (cell.id, cell.place, cell.column, cell.board)
            listed = WrongCell(*where, one_line(cell.text, 80), due, groups[cell.id].novelty)
            report.engine.wrong_cells.append(listed)
        return Openings(log, {})

    def replay(self, log: Log, recipe: Recipe) -> ReplayResult:
        if not (cells := [cell for cell in self._cells(log.game) if cell.id == recipe.id]):
            raise Refusal(f"{self.name} has no cell {one_line(recipe.id, 60)}")
        wrong = wrong_cells(log.game, cells, show_progress=False)
        if not wrong:
            return ReplayResult("right")
        return ReplayResult("wrong", as_finding(log.game, *wrong.popitem()))

    def _judge(self, game: SolvedGame) -> tuple[list[Cell], dict[Cell, WrongClaim]]:
        """All cells, and the wrong ones."""
        cells = self._cells(game)
        return cells, wrong_cells(game, cells, self._show_progress)

    def _cells(self, game: SolvedGame) -> list[Cell]:
        every = read_cells(self._rows, game, self.name, self._left_out)
        cells = [cell for cell in every if cell.seat in self.settings.seats]
        if not cells:
            raise Refusal(f"{self.name} claims nothing for {self.settings.seat}")
        return cells
