"""A baseline for an engine that is random: how often each kind of fault occurs in each seat.

The test. Let a and b be the units (decisions, or whole live games) with a fault of some kind, then
and now. If the engine is the same, each unit that differs between the runs is as likely to count
for a as for b, and at most a + b differ. So by Hoeffding's inequality, b - a exceeds
sqrt(19 (a + b)) with a chance below exp(-9.5), which is under 1 in 13,000. A run makes at most 12
such comparisons, so it gives a false alarm less than once in 1,000.
"""

from collections import Counter
from itertools import count

import msgspec

from ...solvers.rules import Seat
from ..judge.log import Log
from ..model import text
from ..model.record import BaselineResult, Change, Report
from ..model.terms import KINDS, Kind
from ..proof.opening import Openings
from .baseline import EXCUSED, Baseline, BaselineFile

SQUARED_BOUND = 19
FAIL_ON_FIRST_OCCURRENCE: tuple[Kind, ...] = ("illegal", "error")


class _Counted(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    units: int
    faults: dict[Kind, int]
    asked: dict[str, object] | None = None  # version 2 has this in place of a coverage


class _File(BaselineFile, kw_only=True):
    counts: dict[Seat, _Counted]


def is_a_rise(before: int, now: int, units: int) -> bool:
    # A unit cannot differ if it is faulty in both runs, or in neither.
    may_differ = min(before + now, 2 * units - before - now) if units else before + now
    return now > before and (now - before) ** 2 > SQUARED_BOUND * may_differ


def least_that_fails(kind: Kind, before: int, units: int) -> int:
    if kind in FAIL_ON_FIRST_OCCURRENCE and not before:
        return 1
    return next(now for now in count(before + 1) if is_a_rise(before, now, units))


class CountBaseline(Baseline[_File]):
    shape, empty = _File, {"counts": dict[str, object]()}
    advice = "keeps counts. Pass --compare counts"

    def compare(self, report: Report, log: Log, openings: Openings) -> BaselineResult | None:
        """A rise makes the findings of its seat and kind worse. All others are known."""
        if log.failure or report.engine is None:
            return None
        result = BaselineResult(self._name, unit="game" if log.games else "decision")
        for seat in self._run.seats:
            stored, counted = self._stored.counts.get(seat), _counted(log, seat)
            # Without --update-baseline, such a run has already been refused.
            if stored is None or self._other_options(seat):
                continue
            for kind in KINDS:
                before, now = stored.faults.get(kind, 0), counted.faults.get(kind, 0)
                most = counted.units * (bool(log.games) or kind != "error")  # claims can raise too
                fails_from = least_that_fails(kind, before, most)
                result.changes.append(Change(seat, kind, before, now, counted.units, fails_from))
                result.fixed += (before - now) * is_a_rise(now, before, most)
        rises = [(c.seat, c.kind) for c in result.changes if c.now >= c.fails_from]
        groups = report.engine.groups
        for part in (*groups, *report.findings):
            part.baseline = "worse" if (part.seat, part.kind) in rises else "known"
        for finding in report.findings:
            if finding.mirror and any(kind == finding.kind for _, kind in rises):
                finding.baseline = "worse"
        report.findings.sort(key=lambda finding: finding.baseline == "known")
        result.worse = sum(group.count for group in groups if group.baseline == "worse")
        result.known = sum(group.count for group in groups) - result.worse
        stale = report.plan.fail_on_fixed and result.fixed > 0
        result.fails = stale or report.plan.fails_on_any(groups)
        _put_into_words(result, self._source.name, stale)
        return result

    def _accept(self, log: Log, openings: Openings) -> None:
        self._stored.counts.update({seat: _counted(log, seat) for seat in self._run.seats})

    def _asked(self, seat: Seat) -> dict[str, object] | None:
        counted = self._stored.counts.get(seat)
        return counted and (counted.asked or super()._asked(seat))


def _counted(log: Log, seat: Seat) -> _Counted:
    """The decisions of one game hang together, so a game counts once for each kind of fault."""
    tally, games = log.tally(seat), [one for one in log.games if one.seat == seat]
    if not games:
        return _Counted(tally.decisions, {kind: n for kind, n in tally.counts.items() if n})
    kinds: Counter[Kind] = Counter()
    for one in games:
        kinds.update({one.kind_of_mistake(log.game, at) for at in one.history.mistakes})
    for (_, cause, _), size in tally.groups.items():
        if cause.op != "play":  # claims belong to no game
            kinds[cause.kind] = min(kinds[cause.kind] + size, len(games))
    return _Counted(len(games), dict(kinds))


def _put_into_words(result: BaselineResult, name: str, stale: bool) -> None:
    unit = str(result.unit)
    result.summary = [
        f"{result.path} counts {unit}s with a fault. "
        "Chance alone gives a rise that fails less than once in 1,000 runs."
    ] + [
        f"{change.kind} as {change.seat}: {change.now:,} in {text.count(change.out_of, unit)}, "
        f"against {change.before:,}. It would fail from {change.fails_from:,}."
        for change in result.changes
        if change.before or change.now or change.kind in ("win_lost", "draw_lost")
    ]
    if rises := [f"{c.kind} as {c.seat}" for c in result.changes if c.now >= c.fails_from]:
        excused = "" if result.fails else f" {EXCUSED}"
        result.verdict = f"{name} errs more often than its baseline: {text.listed(rises)}.{excused}"
    else:
        result.verdict = f"{name} errs no more often than its baseline, within sampling error."
        result.verdict += " It errs less often now: run with --update-baseline." if stale else ""
