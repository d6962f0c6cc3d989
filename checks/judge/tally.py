"""The complete counts of an audit, and how they stand to a baseline."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import NamedTuple

import numpy as np

from ...solvers.rules import Seat
from ..model.record import Novelty
from ..model.terms import KINDS, LOSS, Kind, Op
from ..truth.game import SolvedGame
from ..truth.results import Array
from ..truth.thresholds import NO_THRESHOLD
from .causes import CAUSES, Cause
from .definition import FAULTY, Grade
from .grading import Graded
from .known import NOVELTIES, Known, novelties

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
_LEAST_DISTANCES = np.array(list(DISTANCES.values()))


class Group(NamedTuple):
    """Faults that one finding stands for. Without a baseline all are new."""

    seat: Seat
    cause: Cause
    novelty: Novelty

    @staticmethod
    def of(seat: Seat, key: int) -> "Group":
        novelty, cause = divmod(key - 1, len(CAUSES))
        return Group(seat, CAUSES[cause], NOVELTIES[novelty])


def group_keys(grades: Array, causes: Array, before: Array | None) -> Array:
    """For each answer the key that `Group.of` takes, or 0 if it is no fault."""
    if before is None:
        return causes
    return (causes > 0) * (causes + novelties(before, grades) * np.uint8(len(CAUSES)))


class Where(NamedTuple):
    board: int
    state: int
    seat: Seat
    op: Op


@dataclass
class Tally:
    """Each state counts once for each kind of question. Tallies add up field by field."""

    decisions: int = 0
    claims: int = 0
    not_judged: int = 0
    at_stake: int = 0  # decisions with a win or a draw to lose
    groups: Counter[Group] = field(default_factory=Counter[Group])
    # Each group's first fault on each page of the log.
    firsts: list[tuple[Group, Where]] = field(default_factory=list[tuple[Group, Where]])
    # Faulty decisions, by the marks on the board and the column of DISTANCES.
    spread: Counter[tuple[int, int]] = field(default_factory=Counter[tuple[int, int]])

    # Against a baseline.
    fixed: int = 0
    improved: int = 0
    fixed_examples: list[Where] = field(default_factory=list[Where])  # one for each board
    beyond_baseline: Counter[Seat] = field(default_factory=Counter[Seat])  # right answers too

    @staticmethod
    def total(parts: Iterable["Tally"]) -> "Tally":
        total = Tally()
        for part in parts:
            for name in (each.name for each in fields(Tally)):
                vars(total)[name] += vars(part)[name]
        return total

    @property
    def counts(self) -> dict[Kind, int]:
        return {
            kind: sum(n for group, n in self.groups.items() if group.cause.kind == kind)
            for kind in KINDS
        }


def count(game: SolvedGame, graded: Graded, known: Known | None = None) -> Tally:
    """The tally of one page of the log."""
    answers, worst, tally = graded.answers, graded.worst_rows(), Tally()
    seat, boards, states = answers.seat, answers.boards[worst], answers.states[worst]
    grades, before = graded.grades[worst], known.grades(answers.batches)[worst] if known else None

    def where(row: int) -> Where:
        return Where(boards.item(row), states.item(row), seat, answers.op)

    faults = np.flatnonzero(grades >= FAULTY)
    keys = group_keys(grades, graded.causes[worst], before)[faults]
    for key, size in _frequencies(keys):
        tally.groups[Group.of(seat, key)] = size
        tally.firsts.append((Group.of(seat, key), where(faults[(keys == key).argmax()])))

    if answers.op != "play":
        tally.claims = len(grades)
    else:
        tally.decisions = len(grades)
        tally.not_judged = int(np.count_nonzero(grades == Grade.NOT_JUDGED))
        tally.at_stake = int(np.count_nonzero(game.guarantees(seat).at(boards, states) > LOSS))
        away = game.distances(seat, boards[faults], states[faults])
        for column, size in _frequencies(_LEAST_DISTANCES.searchsorted(away, "right") - 1):
            tally.spread[game.boards.marks.item(boards[0]), column] = size

    if before is not None:
        fixed = np.flatnonzero((before >= FAULTY) & (grades < FAULTY))
        tally.fixed = len(fixed)
        tally.fixed_examples = list(map(where, fixed[np.diff(boards[fixed], prepend=-1) != 0]))
        tally.improved = int(np.count_nonzero(grades[faults] < before[faults]))
        tally.beyond_baseline[seat] = int(np.count_nonzero(before == Grade.UNASKED))
    return tally


def _frequencies(numbers: Array) -> list[tuple[int, int]]:
    return [(number, size) for number, size in enumerate(np.bincount(numbers).tolist()) if size]
