"""A table's baseline: the ids of the cells that are wrong."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...solvers.rules import SEATS, Seat
from ..ask.answers import Batch
from ..judge.definition import FAULTY, Grade
from ..model.record import BaselineResult, Coverage
from ..sources.source import Proof
from ..tables.rows import op_of
from ..truth.results import Array
from .baseline import SCHEMA, Held
from .by_answer import FIXED_EXAMPLES, ByAnswer


class _Cells(Held, kw_only=True):
    cells: list[str]


class Cells(ByAnswer[_Cells]):
    field = "cells"
    advice = "keeps the cells of a table. Audit that table"
    shape = _Cells

    def grades(self, batches: Sequence[Batch]) -> Array:
        """A cell that the table did not have is as good as right: if it is wrong, that is new."""
        otherwise = Grade.RIGHT if self._covers_all_of(batches[0].seat) else Grade.UNASKED
        wrong = set(self._held.cells)
        return np.array([Grade.WRONG_CLAIM if b.cell in wrong else otherwise for b in batches])

    def _empty(self) -> _Cells:
        return _Cells(SCHEMA, self._settings.rules, cells=[])

    def _opened(self, held: _Cells) -> _Cells:
        if held.schema < SCHEMA:
            ops = {op_of(part) for cell in held.cells for part in cell.split("-")[2:3]}
            held.coverage = [Coverage(questions=sorted(ops), seats=list(SEATS), scope="all")]
        return held

    def _add_details(self, result: BaselineResult, proof: Proof) -> set[Seat]:
        right = {cell for cell, is_wrong in _judged(proof) if not is_wrong}
        result.fixed_examples = sorted(right.intersection(self._held.cells))[:FIXED_EXAMPLES]
        return set()

    def _accept(self, proof: Proof) -> None:
        is_wrong = dict.fromkeys(self._held.cells, True) | dict(_judged(proof))
        self._held.cells = sorted(filter(is_wrong.get, is_wrong))


def _judged(proof: Proof) -> Iterator[tuple[str, bool]]:
    """Each cell's id, and whether it is wrong."""
    log = proof.faults.log
    for answers, grades, _ in log.read(log.pages()):
        yield from zip((b.cell for b in answers.batches), (grades >= FAULTY).tolist(), strict=True)
