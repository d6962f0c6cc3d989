"""The complete counts of an audit, and how they stand to a baseline."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, get_args

import numpy as np

from ...solvers.rules import Seat
from ..model.record import Novelty
from ..model.terms import KINDS, Kind, Op, Position
from ..truth.results import Array
from ..truth.thresholds import NO_THRESHOLD
from .causes import CAUSES, Cause

NOVELTIES: tuple[Novelty, ...] = get_args(Novelty)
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


@dataclass
class Tally:
    spread: Array  # faulty decisions, by marks on the board and by DISTANCES
    decisions: int = 0
    claims: int = 0
    boards: int = 0  # with a claim, counted for each seat
    not_judged: int = 0
    at_stake: int = 0  # decisions with a win or a draw to lose
    fixed: int = 0
    improved: int = 0
    groups: Counter[Group] = field(default_factory=Counter[Group])
    fixed_examples: list[tuple[Op, Seat, Position]] = field(
        default_factory=list[tuple[Op, Seat, Position]]
    )

    @staticmethod
    def of(cells: int, parts: Iterable["Tally"] = ()) -> "Tally":
        total = Tally(np.zeros((cells, len(DISTANCES)), np.int64))
        for part in parts:
            total.spread += part.spread
            total.decisions += part.decisions
            total.not_judged += part.not_judged
            total.at_stake += part.at_stake
            total.claims += part.claims
            total.boards += part.boards
            total.fixed += part.fixed
            total.improved += part.improved
            total.groups += part.groups
            total.fixed_examples += part.fixed_examples
        # By the boards alone, so that it is the same however they were cut into blocks.
        total.fixed_examples.sort(key=lambda e: (-e[2].board.count("."), e[2].board, e[1], e[0]))
        del total.fixed_examples[FIXED_EXAMPLES:]
        return total

    @property
    def counts(self) -> dict[Kind, int]:
        return {
            kind: sum(n for group, n in self.groups.items() if group.cause.kind == kind)
            for kind in KINDS
        }
