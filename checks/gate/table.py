"""The audit of a table, with the report and the baseline of an engine's."""

import json
from collections import Counter
from pathlib import Path

import msgspec

from ...solvers.rules import SEATS, Rules, Seat
from ..judge.tally import DISTANCES, FIXED_EXAMPLES
from ..model import files
from ..model.errors import Refusal
from ..model.files import File
from ..model.record import (
    BaselineResult,
    EngineResult,
    Finding,
    GroupCount,
    Novelty,
    Report,
    Spread,
)
from ..model.terms import KINDS, Kind, Op
from ..model.text import one_line, storable, visible
from ..proof.roots import root_patterns
from ..settings.model import Settings
from ..tables.cells import Cell, read_cells
from ..tables.judging import WrongCell, as_finding, wrong_cells
from ..tables.rows import read_rows
from ..truth.game import SolvedGame
from .baseline import SCHEMA, read_baseline

_KIND: dict[Op, Kind] = {"price": "wrong_price", "outcome": "wrong_outcome"}


class _Held(msgspec.Struct, forbid_unknown_fields=True):
    schema: int
    rules: Rules
    cells: list[str]  # the ids of those that are wrong


class Table:
    def __init__(self, settings: Settings, start: Path) -> None:
        """Reads the file and its baseline, so that a bad one is refused before any work."""
        self._settings, self._name = settings, one_line(settings.engine or "")
        self._rows = read_rows(File.at(settings.engine or "", start / (settings.folder or "")))
        self._baseline = File.at(settings.baseline, start) if settings.baseline else None
        self._known = self._read_known()

    def judge(self, report: Report, game: SolvedGame, show_progress: bool) -> None:
        cells = self._cells(game)
        wrong = list(wrong_cells(game, cells, show_progress))
        groups: dict[tuple[Seat, Op, Novelty], list[WrongCell]] = {}
        for one in sorted(wrong, key=lambda one: one.cell.board.count(".")):  # the deepest first
            novelty = "known" if one.cell.id in self._known else "new"
            groups.setdefault((one.cell.seat, one.cell.op, novelty), []).append(one)
        counted: list[GroupCount] = []
        for (seat, op, novelty), alike in groups.items():
            finding = as_finding(game, alike[0])
            finding.count, finding.baseline = len(alike), novelty if self._baseline else None
            report.findings.append(finding)
            counted.append(GroupCount(seat, op, _KIND[op], _KIND[op], finding.baseline, len(alike)))
        report.findings.sort(key=lambda one: not report.plan.fails_on(one.kind, one.baseline))
        report.engine = self._result(game, cells, wrong, counted)
        if self._baseline:
            claimed, faulty = {cell.id for cell in cells}, {one.cell.id for one in wrong}
            report.baseline = self._compare(self._baseline, claimed, faulty)

    def finding(self, game: SolvedGame, cell_id: str) -> Finding | None:
        """None if that cell is right."""
        if not (cells := [cell for cell in self._cells(game) if cell.id == cell_id]):
            raise Refusal(f"{self._name} has no cell {one_line(cell_id, 60)}")
        return next((as_finding(game, wrong) for wrong in wrong_cells(game, cells, False)), None)

    def _cells(self, game: SolvedGame) -> list[Cell]:
        every = read_cells(self._rows, game, self._name)
        cells = [cell for cell in every if cell.seat in self._settings.seats]
        if not cells:
            raise Refusal(f"{self._name} claims nothing for {self._settings.seat}")
        return cells

    def _result(
        self, game: SolvedGame, cells: list[Cell], wrong: list[WrongCell], groups: list[GroupCount]
    ) -> EngineResult:
        settings, boards = self._settings, len({cell.board for cell in cells})
        kinds = Counter(_KIND[one.cell.op] for one in wrong)
        return EngineResult(
            name=self._name,
            engine=settings.engine and storable(settings.engine),
            cmd=None,
            folder=settings.folder and storable(settings.folder),
            ops=[op for op in _KIND if any(cell.op == op for cell in cells)],
            decisions=0,
            not_judged=0,
            possible=0,
            share_judged=boards / game.boards.size,
            claims=len(cells),
            boards=boards,
            counts={kind: kinds[kind] for kind in KINDS},
            groups=groups,
            opening={seat: [] for seat in SEATS},
            opening_by_token=None,
            opening_complete=False,
            asked_again=0,
            repeatable=True,
            restarts=0,
            patterns=root_patterns(game, [one.evidence for one in wrong]),
            spread=Spread(list(DISTANCES), [[0] * len(DISTANCES)] * game.rules.cells),
        )

    def _read_known(self) -> set[str]:
        held = self._baseline and read_baseline(self._baseline, self._settings, _Held)
        return set(held.cells if held else ())

    def _compare(self, file: File, claimed: set[str], wrong: set[str]) -> BaselineResult:
        fixed = sorted(self._known & claimed - wrong)
        result = BaselineResult(visible(file.name), fixed=len(fixed))
        result.new, result.known = len(wrong - self._known), len(wrong & self._known)
        result.fixed_examples = fixed[:FIXED_EXAMPLES]
        if self._settings.update_baseline:
            with files.locked(file):
                cells = sorted(self._read_known() - claimed | wrong)
                held = _Held(SCHEMA, self._settings.rules, cells)
                files.write(file, json.dumps(msgspec.to_builtins(held), indent=2) + "\n")
            result.updated = True
        return result
