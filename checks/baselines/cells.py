"""A table's baseline: the ids of the cells that are wrong."""

from collections.abc import Sequence

import numpy as np

from ...solvers.rules import SEATS
from ..ask.answers import Batch
from ..judge.definition import Grade
from ..judge.log import Log
from ..model.record import BaselineResult, Coverage
from ..proof.opening import Openings
from ..tables.rows import op_of
from ..truth.results import Array
from .baseline import SCHEMA, BaselineFile
from .by_answer import FIXED_EXAMPLES, ByAnswer


class _File(BaselineFile, kw_only=True):
    cells: list[str]


class CellBaseline(ByAnswer[_File]):
    shape, empty = _File, {"cells": list[str]()}
    advice = "keeps the cells of a table. Audit that table"

    def grades(self, batches: Sequence[Batch]) -> Array:
        """A cell that the table did not have counts as right: if it is wrong now, that is new."""
        is_covered = self._covers_all_of(batches[0].seat, batches[0].op)
        otherwise = Grade.RIGHT if is_covered else Grade.UNASKED
        wrong = set(self._stored.cells)
        return np.array([Grade.WRONG_CLAIM if b.cell in wrong else otherwise for b in batches])

    def _opened(self, stored: _File) -> _File:
        if stored.schema < SCHEMA:
            columns = sorted({column for cell in stored.cells for column in cell.split("-")[2:3]})
            stored.coverage = [Coverage([*SEATS], "all", [op_of(one) for one in columns])]
        return stored

    def _add_details(self, result: BaselineResult, log: Log, openings: Openings) -> None:
        right = _cells(log, wrong=False).intersection(self._stored.cells)
        result.fixed_examples = sorted(right)[:FIXED_EXAMPLES]

    def _accept(self, log: Log, openings: Openings) -> None:
        still_wrong = set(self._stored.cells) - _cells(log, wrong=False)
        self._stored.cells = sorted(still_wrong | _cells(log, wrong=True))


def _cells(log: Log, *, wrong: bool) -> set[str]:
    rows = (zip(p.batches, p.groups > 0, strict=True) for p in log.read(log.pages()))
    return {batch.cell for page in rows for batch, is_wrong in page if is_wrong == wrong}
