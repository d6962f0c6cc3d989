"""The complete counts of an audit, and how they stand to a baseline."""

from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, get_args

import numpy as np

from ...solvers.rules import Seat
from ..ask.answers import Answers
from ..model.finding import Novelty
from ..model.terms import COMMON_KINDS, LOSS, WIN, Kind, Op
from ..truth.game import SolvedGame
from ..truth.results import Array
from ..truth.thresholds import NO_THRESHOLD
from .causes import CAUSES, Cause
from .definition import FAULTY, Grade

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
_NOVELTIES: tuple[Novelty | None, ...] = (None, *get_args(Novelty))


class Group(NamedTuple):
    """Faults that one finding stands for."""

    seat: Seat
    cause: Cause
    novelty: Novelty | None  # None without a baseline

    @staticmethod
    def of(seat: Seat, key: int) -> "Group":
        novelty, cause = divmod(key - 1, len(CAUSES))
        return Group(seat, CAUSES[cause], _NOVELTIES[novelty])


def cause_codes(answers: Answers) -> Array:
    """Without any mark of a baseline's. For the faulty answers only."""
    return (answers.groups - 1) % len(CAUSES) + 1


def is_of_kind(keys: Array, kinds: Container[Kind]) -> Array:
    """For each key of a group, whether it stands for a fault of one of those kinds."""
    return np.array([False, *[cause.kind in kinds for cause in CAUSES] * len(_NOVELTIES)])[keys]


def weights(fail_on: Container[Kind]) -> Array:
    """By key. A fault that fails the gate outranks all others, so that none of them can hide it."""
    keys = np.arange(len(CAUSES) * len(_NOVELTIES) + 1)
    return is_of_kind(keys, fail_on) * np.uint8(len(Grade))


def with_novelties(answers: Answers, before: Array) -> Array:
    """Split the groups by how each fault stands to its grade in the baseline."""
    cases = [before == Grade.UNASKED, before < FAULTY, answers.grades > before]
    *places, known = (_NOVELTIES.index(name) for name in ("uncovered", "new", "worse", "known"))
    keys = cause_codes(answers) + np.select(cases, places, known) * len(CAUSES)
    return (keys * (answers.groups > 0)).astype(np.uint8)


First = tuple[int, int, Group]  # a board and a state
Fixed = tuple[int, int, Seat, Op]


@dataclass
class Tally:
    """Each state counts once for each kind of question. Tallies add up field by field."""

    decisions: int = 0
    claims: int = 0
    not_judged: int = 0
    loose_claims: int = 0  # outcomes that passed in states where the unknown tie rule decides
    at_stake: int = 0  # decisions with a win or a draw to lose
    wins: int = 0  # those with a win to lose
    groups: Counter[Group] = field(default_factory=Counter[Group])
    firsts: list[First] = field(default_factory=list[First])  # of each group, on each page
    # Faulty decisions, by the marks on the board and the column of DISTANCES.
    spread: Counter[tuple[int, int]] = field(default_factory=Counter[tuple[int, int]])

    # Against a baseline.
    fixed: int = 0
    improved: int = 0
    fixed_examples: list[Fixed] = field(default_factory=list[Fixed])  # one for each board
    beyond_baseline: int = 0  # answers that the baseline does not cover, right or wrong

    @staticmethod
    def total(parts: Iterable["Tally"]) -> "Tally":
        total = Tally()
        for part in parts:
            for name, value in vars(part).items():
                vars(total)[name] += value
        return total

    @property
    def counts(self) -> dict[Kind, int]:
        counts: dict[Kind, int] = dict.fromkeys(COMMON_KINDS, 0)
        for group, size in self.groups.items():
            counts[group.cause.kind] = counts.get(group.cause.kind, 0) + size
        return counts


def first_of_each_group(answers: Answers) -> list[First]:
    worst = answers.worst_rows
    boards, states, keys = answers.boards[worst], answers.states[worst], answers.groups[worst]
    rows = {key: int((keys == key).argmax()) for key, _ in _frequencies(keys[keys > 0])}
    return [(boards.item(r), states.item(r), Group.of(answers.seat, k)) for k, r in rows.items()]


def count(game: SolvedGame, answers: Answers, before: Array | None = None) -> Tally:
    """The tally of one page of the log. `before` has the baseline's grades."""
    worst, tally = answers.worst_rows, Tally()
    seat, grades = answers.seat, answers.grades[worst]
    if answers.op == "play":
        tally.decisions = len(grades)
        tally.not_judged = int(np.count_nonzero(grades == Grade.NOT_JUDGED))
        guarantees = game.guarantees[seat].at(*answers.grid[:2]).ravel()
        tally.at_stake = int(np.count_nonzero(guarantees[worst] > LOSS))
        tally.wins = int(np.count_nonzero(guarantees[worst] == WIN))
    else:
        tally.claims = len(grades)
    if answers.op == "outcome" and game.rules.ties_unknown and not answers.batches[0].cell:
        where = answers.boards[worst], answers.states[worst]
        is_open = game.guarantees[seat].at(*where) != game.with_luck[seat].at(*where)
        tally.loose_claims = int(np.count_nonzero(is_open & (grades < FAULTY)))

    if (faults := np.flatnonzero(grades >= FAULTY)).size:
        tally.firsts = first_of_each_group(answers)
        for key, size in _frequencies(answers.groups[worst][faults]):
            tally.groups[Group.of(seat, key)] = size
    if faults.size and answers.op == "play":
        boards, states = answers.boards[worst][faults], answers.states[worst][faults]
        columns = np.searchsorted(
            [*DISTANCES.values()], game.distances(seat, boards, states), "right"
        )
        for column, size in _frequencies(columns - 1):
            tally.spread[game.boards.marks.item(boards[0]), column] = size

    if before is not None:
        is_no_better = answers.any_in_state(answers.grades >= before)[worst]
        before, boards, states = before[worst], answers.boards[worst], answers.states[worst]
        fixed = np.flatnonzero((before >= FAULTY) & (grades < FAULTY))
        tally.fixed = len(fixed)
        for row in fixed[np.diff(boards[fixed], prepend=-1) != 0]:
            tally.fixed_examples.append((boards.item(row), states.item(row), seat, answers.op))
        tally.improved = int(np.count_nonzero(~is_no_better[faults]))
        tally.beyond_baseline = int(np.count_nonzero(before == Grade.UNASKED))
    return tally


def _frequencies(numbers: Array) -> list[tuple[int, int]]:
    return [(number, size) for number, size in enumerate(np.bincount(numbers).tolist()) if size]
