"""Each count of a run against that of its baseline.

The chance of a false alarm is under 1 in 1,000. Half of that risk goes to one pooled count of the
unsafe decisions that fail the gate, in both seats. It is the first to rise when there are few
games. The other half is shared evenly by the counts of each measure and seat.
"""

from collections.abc import Container, Iterable
from fractions import Fraction
from typing import NamedTuple

import msgspec

from ...solvers.rules import Seat
from ..judge.log import Log
from ..model.terms import FORFEITING, KINDS, UNSAFE, Kind, Op
from .counting import ANY_UNSAFE, Count, Counts, Measure
from .counts_v2 import like_with_like
from .sign_test import is_a_rise, least_rise

HALF_THE_RISK = Fraction(1, 2000)
# With fewer trials that have a win or a draw to lose, an engine could throw away every other one
# and pass against a perfect baseline.
FEWEST_AT_STAKE = 2 * least_rise(0, 100, HALF_THE_RISK)


class StoredCounts(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """One seat's, as the file has them."""

    units: int
    faults: dict[Kind, int]
    more: dict[str, int] | None = None  # the measures that are not kinds
    asked: dict[str, object] | None = None  # version 2 has this in place of a coverage

    @staticmethod
    def of(counts: Counts) -> "StoredCounts":
        faulty = {measure.name: one.faulty for measure, one in counts.items() if one.faulty}
        kinds: dict[Kind, int] = {kind: faulty.pop(kind) for kind in KINDS if kind in faulty}
        return StoredCounts(counts[ANY_UNSAFE].trials, kinds, more=faulty)

    @property
    def is_of_version_2(self) -> bool:
        return self.more is None

    def faulty(self, measure: Measure) -> int:
        if self.is_of_version_2:
            return sum(self.faults.get(kind, 0) for kind in measure.kinds)
        return {**self.faults, **(self.more or {})}.get(measure.name, 0)


class CountComparison(NamedTuple):
    seats: list[Seat]
    measures: list[Measure]  # only version 2 counts several as one
    before: int
    now: Count
    fails_from: int
    has_fallen: bool

    @staticmethod
    def of(
        seats: list[Seat], measures: list[Measure], before: int, now: Count, risk: Fraction
    ) -> "CountComparison":
        trials, measure = max(now.trials, before), measures[0]
        is_first = measure.kinds[0] in FORFEITING and not (before or measure.is_sampled)
        fails_from = 1 if is_first else least_rise(before, trials, risk)
        has_fallen = is_a_rise(now.faulty, before, trials, risk)
        return CountComparison(seats, measures, before, now, fails_from, has_fallen)

    @property
    def measure(self) -> Measure:
        return self.measures[0]

    @property
    def is_a_sum(self) -> bool:
        """Whether it pools counts that are also compared apart."""
        return len(self.seats) > 1 or self.measure == ANY_UNSAFE

    @property
    def has_risen(self) -> bool:
        return self.now.faulty >= self.fails_from

    @property
    def catches_the_worst(self) -> bool:
        return self.now.at_worst >= self.fails_from

    @property
    def faults(self) -> set[tuple[Seat, Op, Kind]]:
        """Those that it counts."""
        return {(s, m.op, kind) for s in self.seats for m in self.measures for kind in m.kinds}


def compare_counts(
    stored: dict[Seat, StoredCounts], now: dict[Seat, Counts], log: Log, fail_on: Container[Kind]
) -> list[CountComparison]:
    """Of the seats in `stored`."""
    risk = HALF_THE_RISK / sum(len(counts) - 1 for counts in now.values())
    failing = tuple(kind for kind in UNSAFE if kind in fail_on)
    found, pooled = list[CountComparison](), list[tuple[Measure, int, Count]]()
    for seat, then in stored.items():
        pairs = (([measure], then.faulty(measure), one) for measure, one in now[seat].items())
        if then.is_of_version_2:
            pairs = like_with_like(then.faults, now[seat], log, seat)
        for measures, before, counted in pairs:
            is_pooled = measures[0].kinds == failing
            if is_pooled:
                pooled.append((measures[0], before, counted))
            # With one seat, the pool is the very same count.
            if measures != [ANY_UNSAFE] and not (is_pooled and len(stored) == 1):
                found.append(CountComparison.of([seat], measures, before, counted, risk))
    if stored and len(pooled) == len(stored):
        before, counted = sum(one[1] for one in pooled), total(one[2] for one in pooled)
        found.append(CountComparison.of([*stored], [pooled[0][0]], before, counted, HALF_THE_RISK))
    return found


def total(counts: Iterable[Count]) -> Count:
    return Count(*map(sum, zip(*counts, strict=True)))
