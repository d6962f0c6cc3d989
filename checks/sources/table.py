"""A table of prices and thresholds. Each cell is one claim."""

from collections import defaultdict
from functools import cache

import numpy as np
from msgspec.structs import replace

from ...solvers.rules import Seat
from ..ask.answers import Answers, Batch
from ..engines.values import NOT_A_VALUE
from ..judge.grading import grade_claims
from ..judge.known import Known
from ..judge.log import Log
from ..judge.tally import Group, group_keys
from ..model.errors import Refusal
from ..model.files import File
from ..model.record import Finding
from ..model.terms import Op
from ..model.text import one_line
from ..proof.prover import Faults
from ..proof.roots import root_patterns
from ..settings.host import Host, Shard
from ..settings.model import LIVE_GAMES, Settings, refuse_if
from ..tables.cells import Cell, read_cells
from ..tables.judging import WrongCell, as_finding, wrong_cells
from ..tables.rows import op_of, read_rows, seat_of
from ..truth.game import SolvedGame
from .engine import NEEDS_PLAY
from .source import Proof, Recipe, Replayed, Source

_OPS: tuple[Op, ...] = ("price", "outcome")
_A_CLAIM = np.array([NOT_A_VALUE])  # which only the cell's text can hold


class Table(Source):
    def __init__(self, settings: Settings, host: Host) -> None:
        self.settings, self._show_progress = settings, host.watcher.bar
        self.name = one_line(settings.engine or "")
        self._rows = read_rows(File.at(settings.engine or "", host.start / (settings.folder or "")))
        columns = {column for row in self._rows for column in row.claims}
        judged = {column for column in columns if seat_of(column) in settings.seats}
        self.ops = [op for op in _OPS if op in map(op_of, columns)]
        self.coverage = settings.coverage([op for op in _OPS if op in map(op_of, judged)])
        self._judged = cache(self._judge)

    def check(self) -> None:
        settings = self.settings
        refuse_if(
            (settings.names_a_start or settings.statistical, NEEDS_PLAY),
            (
                settings.scope != "all" or settings.repeat > 1,
                "a table takes no --scope or --repeat",
            ),
            (settings.limit, "--limit counts decisions, so it needs `play`"),
            (settings.games != LIVE_GAMES, "--games goes with --scope live"),
        )

    def collect(self, log: Log, shard: Shard) -> None:
        """In the log, a cell's number in the table takes the place of a state."""
        cells, wrong = self._judged(log.game)
        pages: dict[tuple[Seat, Op], list[Batch]] = defaultdict(list)
        for number, cell in enumerate(cells):
            board, numbers = log.game.boards.numbers[cell.board], np.array([number])
            batch = Batch(cell.seat, cell.op, board, numbers, (_A_CLAIM,), cell=cell.id)
            pages[cell.seat, cell.op].append(batch)
        for batches in pages.values():
            are_true = np.array([batch.cell not in wrong for batch in batches])
            log.add_page(grade_claims(Answers(batches), are_true))

    def prove(self, log: Log, known: Known | None) -> Proof:
        """Each group's finding is its deepest cell, since errors spread from the game's end."""
        game, faults = log.game, Faults.of(log, known)
        wrong, deepest = self._judged(game)[1], dict[Group, WrongCell]()
        groups: dict[str, Group] = {}
        for answers, grades, causes in log.read(log.pages()):
            keys = group_keys(grades, causes, known.grades(answers.batches) if known else None)
            for row in np.flatnonzero(keys).tolist():
                groups[answers.batches[row].cell] = Group.of(answers.seat, keys.item(row))
        for one in sorted(wrong.values(), key=lambda one: one.cell.board.count(".")):
            deepest.setdefault(groups[one.cell.id], one)

        found: list[Finding] = []
        for group, one in deepest.items():
            count, novelty = faults.tally.groups[group], group.novelty if known else None
            found.append(replace(as_finding(game, one), count=count, baseline=novelty))
        found.sort(
            key=lambda finding: not self.settings.plan.fails_on(finding.kind, finding.baseline)
        )
        result = self._counted(faults, deepest, share=len(log.boards()) / game.boards.size)
        result.patterns = root_patterns(game, [one.evidence for one in wrong.values()])
        return Proof(result, found, faults)

    def replay(self, game: SolvedGame, recipe: Recipe) -> Replayed:
        if not (cells := [cell for cell in self._cells(game) if cell.id == recipe.id]):
            raise Refusal(f"{self.name} has no cell {one_line(recipe.id, 60)}")
        wrong = next(wrong_cells(game, cells, show_progress=False), None)
        return Replayed(self.name, wrong and as_finding(game, wrong))

    def _judge(self, game: SolvedGame) -> tuple[list[Cell], dict[str, WrongCell]]:
        """All cells, and the wrong ones by their ids."""
        cells = self._cells(game)
        return cells, {one.cell.id: one for one in wrong_cells(game, cells, self._show_progress)}

    def _cells(self, game: SolvedGame) -> list[Cell]:
        every = read_cells(self._rows, game, self.name)
        cells = [cell for cell in every if cell.seat in self.settings.seats]
        if not cells:
            raise Refusal(f"{self.name} claims nothing for {self.settings.seat}")
        return cells
