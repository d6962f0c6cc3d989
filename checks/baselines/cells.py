"""A table's baseline: the ids of the cells that are wrong."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ...solvers.rules import SEATS
from ..ask.answers import Batch
from ..judge.definition import Grade
from ..judge.log import Log
from ..model.coverage import Coverage
from ..model.record import BaselineResult, Report
from ..model.text import count, listed, one_line
from ..proof.opening import Openings
from ..tables.columns import CLAIMS, op_of, seat_of
from ..truth.results import Array
from .baseline import SCHEMA, BaselineFile
from .fault_list import FIXED_EXAMPLES, FaultListBaseline


class _File(BaselineFile, kw_only=True):
    cells: list[str]
    columns: dict[str, int] = {}  # how many cells of each were judged. Version 2 does not say.


class CellBaseline(FaultListBaseline[_File]):
    shape, empty = _File, {"cells": list[str]()}
    advice = "keeps the cells of a table. Audit that table"

    def grades(self, batches: Sequence[Batch]) -> Array:
        """A cell that the table did not have counts as right: if it is wrong now, that is new."""
        is_covered = self._covers_all_of(batches[0].seat, batches[0].op)
        otherwise = Grade.RIGHT if is_covered else Grade.UNASKED
        wrong = set(self._stored.cells)
        return np.array([Grade.WRONG_CLAIM if b.cell in wrong else otherwise for b in batches])

    def compare(self, report: Report, log: Log, openings: Openings) -> BaselineResult:
        """A table that has lost cells would pass unjudged there, so it is refused."""
        result, now = super().compare(report, log, openings), _columns(log)
        lost = [
            f"{count(cells - now[column], 'cell')} under {one_line(column, 40)}"
            for column, cells in self._stored.columns.items()
            if seat_of(column) in self._run.seats and now[column] < cells
        ]
        if not lost or result.fails or log.failure or self._settings.update_baseline:
            return result
        way_out = "Bring them back, or add --update-baseline to go on without them."
        return self._refuse(result, f"it has lost {listed(lost)}", f"it has more cells. {way_out}")

    def _opened(self, stored: _File) -> _File:
        if stored.schema < SCHEMA:
            columns = sorted(set(map(_column_of, stored.cells)))
            stored.coverage = [Coverage([*SEATS], "all", [op_of(one) for one in columns])]
        return stored

    def _add_details(self, result: BaselineResult, log: Log, openings: Openings) -> None:
        right = _cells(log, wrong=False).intersection(self._stored.cells)
        result.fixed_examples = sorted(right)[:FIXED_EXAMPLES]

    def _accept(self, log: Log, openings: Openings) -> None:
        still_wrong = set(self._stored.cells) - _cells(log, wrong=False)
        self._stored.cells = sorted(still_wrong | _cells(log, wrong=True))
        others = {
            c: n for c, n in self._stored.columns.items() if seat_of(c) not in self._run.seats
        }
        self._stored.columns = others | _columns(log)


def _column_of(cell: str) -> str:
    """From a cell's id, such as X-___-price."""
    column = "".join(cell.split("-")[2:3])
    return column if column in CLAIMS else f"{cell[:1].lower()}_{column}"


def _columns(log: Log) -> Counter[str]:
    """How many different cells each column has. A row with no pot means the run's own."""
    cells = (batch.cell for page in log.read(log.pages()) for batch in page.batches)
    different = {cell.removesuffix(f"-pot{log.game.rules.pot}") for cell in cells}
    return Counter(map(_column_of, different))


def _cells(log: Log, *, wrong: bool) -> set[str]:
    rows = (zip(p.batches, p.groups > 0, strict=True) for p in log.read(log.pages()))
    return {batch.cell for page in rows for batch, is_wrong in page if is_wrong == wrong}
