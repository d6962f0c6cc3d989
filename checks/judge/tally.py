"""One pass over all the answers: the complete counts, and how they stand to a baseline."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, Protocol

import numpy as np

from ...solvers.brute.table import Array
from ...solvers.rules import Seat
from ..cross.answers import Answers
from ..report.record import Novelty, Op
from ..settings.model import KINDS, Kind
from ..survey.blocks import Block
from ..survey.spool import Spool
from ..survey.thresholds import NO_THRESHOLD, distances
from ..threads import side_by_side
from .causes import CAUSES, Cause
from .grading import Marks, grade

NOVELTIES: tuple[Novelty, ...] = ("new", "worse", "known")
# Columns of the picture of where faults lie, each with the least distance that it takes.
DISTANCES = {
    "33+ short": -NO_THRESHOLD,
    "9-32 short": -32,
    "2-8 short": -8,
    "1 short": -1,
    "exactly": 0,
    "1-7 over": 1,
    "8-31 over": 8,
    "32+ over": 32,
    "none": NO_THRESHOLD,
}
FIXED_EXAMPLES = 5


class Group(NamedTuple):
    """Faults that one finding stands for. Without a baseline all are new."""

    seat: Seat
    cause: Cause
    novelty: Novelty

    @staticmethod
    def of(seat: Seat, key: int) -> "Group":
        novelty, cause = divmod(key - 1, len(CAUSES))
        return Group(seat, CAUSES[cause], NOVELTIES[novelty])

    @property
    def key(self) -> int:
        return NOVELTIES.index(self.novelty) * len(CAUSES) + CAUSES.index(self.cause) + 1


class Known(Protocol):
    """What a baseline offers to the tally."""

    def grades(self, op: Op, seat: Seat, boards: list[str]) -> Array: ...

    def note(self, op: Op, seat: Seat, boards: list[str], before: Array, marks: Marks) -> None: ...


class Tally:
    def __init__(self, answers: Answers, spool: Spool, baseline: Known | None) -> None:
        self._answers, self._spool, self._baseline = answers, spool, baseline
        self._columns = cache(self._distance_columns)
        self.decisions = self.not_judged = self.fixed = self.improved = 0
        self.groups: Counter[Group] = Counter()
        self.spread: Array = np.zeros((answers.rules.cells, len(DISTANCES)), np.int64)
        self.fixed_examples: list[tuple[Op, Seat, int, int]] = []  # and a board and state

    @property
    def counts(self) -> dict[Kind, int]:
        return {
            kind: sum(n for group, n in self.groups.items() if group.cause.kind == kind)
            for kind in KINDS
        }

    def keys(self, block: Block) -> dict[Op, Array]:
        """The key of each state's group, or 0, for the kinds of question that had a fault."""
        return self._spool.get(f"keys-{block.number}") or {}

    def add(self, blocks: Sequence[Block]) -> None:
        def graded_block(block: Block) -> dict[Op, Marks]:
            return grade(self._answers, block.seat, block.boards, self._spool.sheets(block))

        for block, graded in zip(blocks, side_by_side(graded_block, blocks), strict=True):
            keys: dict[Op, Array] = {}
            for op, marks in graded.items():
                if op == "play":
                    self.decisions += int(np.count_nonzero(marks.asked))
                    self.not_judged += int(np.count_nonzero(marks.open_to_ties))
                key = marks.causes + self._novelty(block, op, marks) * np.uint8(len(CAUSES))
                if marks.causes.any():
                    keys[op] = key
                    self._count(block, op, key)
            if keys:
                self._spool.put(f"keys-{block.number}", keys)

    def _count(self, block: Block, op: Op, keys: Array) -> None:
        faulty = keys != 0
        for key, count in enumerate(np.bincount(keys[faulty]).tolist()):
            if count:
                self.groups[Group.of(block.seat, key)] += count
        if op == "play":
            rows = self._answers.truth.guarantees(block.seat).row_of[block.boards].tolist()
            columns = np.stack([self._columns(block.seat, row) for row in rows])
            self.spread[block.marks] += np.bincount(columns[faulty], minlength=len(DISTANCES))

    def _distance_columns(self, seat: Seat, row: int) -> Array:
        truth = self._answers.truth
        away = distances(truth.purses, truth.guarantees(seat).rows[row])
        return (np.digitize(away, list(DISTANCES.values())) - 1).astype(np.uint8)

    def _novelty(self, block: Block, op: Op, marks: Marks) -> Array | np.uint8:
        """Each fault's place in NOVELTIES."""
        if self._baseline is None:
            return np.uint8(0)
        names = self._answers.truth.tree.names_of(block.boards)
        before, now = self._baseline.grades(op, block.seat, names), marks.grades
        self._baseline.note(op, block.seat, names, before, marks)
        fixed = marks.asked & (before > 0) & (now == 0)
        self.fixed += int(np.count_nonzero(fixed))
        self.improved += int(np.count_nonzero((now > 0) & (now < before)))
        for row in np.flatnonzero(fixed.any(axis=1))[:FIXED_EXAMPLES].tolist():
            example = (op, block.seat, int(block.boards[row]), int(fixed[row].argmax()))
            self.fixed_examples = [*self.fixed_examples[1 - FIXED_EXAMPLES :], example]
        return ((before > 0) & (now > 0)) * (1 + (now <= before).view(np.uint8))
