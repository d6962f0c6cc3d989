"""A table's baseline: the ids of the cells that are wrong."""

from collections.abc import Sequence

import numpy as np

from ...solvers.rules import SEATS, Seat
from ..ask.answers import Batch
from ..judge.definition import Grade
from ..judge.log import Log
from ..model.record import BaselineResult, Coverage
from ..proof.opening import Openings
from ..tables.rows import op_of
from ..truth.results import Array
from .baseline import SCHEMA, Held
from .by_answer import FIXED_EXAMPLES, ByAnswer


class _Cells(Held, kw_only=True):
    cells: list[str]


class Cells(ByAnswer[_Cells]):
    shape, empty = _Cells, {"cells": list[str]()}
    advice = "keeps the cells of a table. Audit that table"

    def grades(self, batches: Sequence[Batch]) -> Array:
        """A cell that the table did not have counts as right: if it is wrong now, that is new."""
        otherwise = Grade.RIGHT if self._covers_all_of(batches[0].seat) else Grade.UNASKED
        wrong = set(self._held.cells)
        return np.array([Grade.WRONG_CLAIM if b.cell in wrong else otherwise for b in batches])

    def _opened(self, held: _Cells) -> _Cells:
        if held.schema < SCHEMA:
            columns = {column for cell in held.cells for column in cell.split("-")[2:3]}
            held.coverage = [Coverage(list(SEATS), "all", [op_of(one) for one in sorted(columns)])]
        return held

    def _add_details(
        self, result: BaselineResult, log: Log, openings: Openings, beyond: set[Seat]
    ) -> None:
        right = _cells(log, wrong=False).intersection(self._held.cells)
        result.fixed_examples = sorted(right)[:FIXED_EXAMPLES]

    def _accept(self, log: Log, openings: Openings) -> None:
        still_wrong = set(self._held.cells) - _cells(log, wrong=False)
        self._held.cells = sorted(still_wrong | _cells(log, wrong=True))


def _cells(log: Log, *, wrong: bool) -> set[str]:
    rows = (zip(p.answers.batches, p.groups > 0, strict=True) for p in log.read(log.pages()))
    return {batch.cell for page in rows for batch, is_wrong in page if is_wrong == wrong}
