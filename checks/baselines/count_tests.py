"""Each count of a run against that of its baseline.

Chance alone makes some count rise too far less than once in 1,000 runs. Half of that risk goes to
one count of all unsafe decisions, which is the first to rise when there are few games. The other
half is shared evenly by the counts of each measure and seat.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import msgspec

from ...solvers.rules import Seat
from ..judge.log import Log
from ..model.record import Change
from ..model.terms import FORFEITING, KINDS, UNSAFE, Kind, Op
from .counting import ANY_UNSAFE, Count, Measure, counts_of_version_2, measures
from .sign_test import is_a_rise, least_rise

HALF_THE_RISK = Fraction(1, 2000)
Counts = dict[Seat, dict[str, Count]]  # a run's, by the name of each measure


class StoredCounts(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """One seat's, as the file has them."""

    units: int
    faults: dict[Kind, int]
    more: dict[str, int] | None = None  # the measures that are not kinds. Version 2 has none.
    asked: dict[str, object] | None = None  # version 2 has this in place of a coverage

    @staticmethod
    def of(counts: dict[str, Count]) -> "StoredCounts":
        faulty = {name: one.faulty for name, one in counts.items() if one.faulty}
        kinds: dict[Kind, int] = {kind: faulty.pop(kind) for kind in KINDS if kind in faulty}
        return StoredCounts(counts[ANY_UNSAFE].trials, kinds, more=faulty)

    @property
    def is_of_version_2(self) -> bool:
        return self.more is None

    def faulty(self, measure: Measure) -> int:
        if self.is_of_version_2:
            return self.faults.get(measure.kind, 0)
        return {**self.faults, **(self.more or {})}.get(measure.name, 0)


class Test(NamedTuple):
    change: Change
    covers: list[tuple[Seat, Op, Kind]]  # the faults that are worse if the count has risen
    can_fail: bool  # whether the worst engine would reach the count from which it fails
    has_fallen: bool = False

    @property
    def has_risen(self) -> bool:
        return self.change.now >= self.change.fails_from

    def is_about(self, *kinds: Kind) -> bool:
        return any(kind in kinds for _, _, kind in self.covers)


def tests(stored: dict[Seat, StoredCounts], now: Counts, log: Log) -> list[Test]:
    """Of the seats in `stored`."""
    wanted = [one for op in log.coverage.questions for one in measures(op, bool(log.games))]
    risk, found = HALF_THE_RISK / (len(wanted) * len(now)), list[Test]()
    for seat, then in stored.items():
        if then.is_of_version_2:
            found += _tests_of_version_2(seat, then, now[seat], wanted, risk, log)
        else:
            found += (_test(seat, m, then.faulty(m), now[seat][m.name], risk) for m in wanted)
    # Version 2 did not count all unsafe decisions together, but none of each kind is none at all.
    if stored and all(s.more is not None or not s.faults.keys() & UNSAFE for s in stored.values()):
        found.append(_test_of_all_unsafe(stored, now))
    return found


def all_unsafe(now: Counts) -> Count:
    return Count(*map(sum, zip(*(counts[ANY_UNSAFE] for counts in now.values()), strict=True)))


def _test(seat: Seat, measure: Measure, before: int, now: Count, risk: Fraction) -> Test:
    trials = max(now.trials, before)
    is_first = measure.kind in FORFEITING and not before
    fails_from = 1 if is_first else least_rise(before, trials, risk)
    change = Change(seat, measure.name, before, now.faulty, now.trials, fails_from)
    has_fallen = is_a_rise(now.faulty, before, trials, risk)
    return Test(change, [(seat, measure.op, measure.kind)], fails_from <= now.most, has_fallen)


def _test_of_all_unsafe(stored: dict[Seat, StoredCounts], now: Counts) -> Test:
    before = sum((then.more or {}).get(ANY_UNSAFE, 0) for then in stored.values())
    faulty, trials, most = all_unsafe({seat: now[seat] for seat in stored})
    fails_from, (seat, *others) = least_rise(before, max(trials, before), HALF_THE_RISK), stored
    change = Change("both" if others else seat, ANY_UNSAFE, before, faulty, trials, fails_from)
    return Test(change, [(s, "play", kind) for s in stored for kind in UNSAFE], fails_from <= most)


def _tests_of_version_2(
    seat: Seat,
    then: StoredCounts,
    now: dict[str, Count],
    wanted: list[Measure],
    risk: Fraction,
    log: Log,
) -> Iterator[Test]:
    """A kind of which it has faults is counted in its own way, to compare like with like."""
    its_way = counts_of_version_2(log, seat)
    for measure in wanted:
        alike = [other for other in wanted if other.kind == measure.kind]
        if not (before := then.faulty(measure)):
            yield _test(seat, measure, 0, now[measure.name], risk)
        elif measure is alike[0]:
            counted = now[measure.name]._replace(faulty=its_way[measure.kind])
            if not log.games:
                counted = counted._replace(trials=sum(now[other.name].trials for other in alike))
            test = _test(seat, measure, before, counted, risk)
            yield test._replace(covers=[(seat, other.op, other.kind) for other in alike])
