"""A baseline for an engine that is random: how often each kind of fault occurs in each seat.

The test. Let a and b be the units (decisions, or whole live games) with a fault of some kind, then
and now. If the engine is the same, each unit that differs between the runs is as likely to count
for a as for b, and at most a + b differ. So by Hoeffding's inequality, b - a exceeds
sqrt(19 (a + b)) with a chance below exp(-9.5), which is under 1 in 13,000. A run makes at most 12
such comparisons, so it gives a false alarm less than once in 1,000.
"""

from itertools import count
from typing import Literal

import msgspec

from ...solvers.rules import SEATS, Seat
from ..model import text
from ..model.errors import Refusal
from ..model.record import BaselineResult, Change, Coverage, Report
from ..model.terms import KINDS, Kind, Op, Scope
from ..sources.source import Proof
from .baseline import EXCUSED, SCHEMA, Baseline, Held
from .coverage import options_of

SQUARED_BOUND = 19
FAIL_ON_FIRST_OCCURRENCE: tuple[Kind, ...] = ("illegal", "error")
_CLAIMED_BY: dict[Kind, Op] = {"wrong_outcome": "outcome", "wrong_price": "price"}


class _AskedInVersion2(msgspec.Struct, forbid_unknown_fields=True):
    scope: Scope
    repeat: int = 1
    limit: int | None = None
    games: int | None = None
    stake: int | None = None
    token: Seat | None = None
    seed: int | None = None
    seat: Literal["X", "O", "both"] | None = None


class _Counted(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    units: int
    faults: dict[Kind, int]
    asked: _AskedInVersion2 | None = None


class _Counts(Held, kw_only=True):
    counts: dict[Seat, _Counted]


def is_a_rise(before: int, now: int, units: int) -> bool:
    # A unit cannot differ if it is faulty in both runs, or in neither.
    may_differ = min(before + now, 2 * units - before - now) if units else before + now
    return now > before and (now - before) ** 2 > SQUARED_BOUND * may_differ


def least_that_fails(kind: Kind, before: int, units: int) -> int:
    if kind in FAIL_ON_FIRST_OCCURRENCE and not before:
        return 1
    return next(now for now in count(before + 1) if is_a_rise(before, now, units))


class Counts(Baseline[_Counts]):
    field = "counts"
    advice = "keeps counts. Pass --compare counts"
    shape = _Counts

    def compare(self, report: Report, proof: Proof) -> BaselineResult | None:
        """A rise makes the findings of its seat and kind worse. All others are known."""
        if report.fault:
            return None
        result = BaselineResult(self._name)
        for seat, (unit, units, faults) in proof.trials.items():
            result.unit, held = unit, self._held.counts.get(seat)
            for kind in KINDS if held else ():
                before, now = held.faults.get(kind, 0) if held else 0, faults.get(kind, 0)
                most = units * (unit == "game" or kind != "error")  # claims can raise too
                fails_from = least_that_fails(kind, before, most)
                result.changes.append(Change(seat, kind, before, now, units, fails_from))
                result.fixed += (before - now) * is_a_rise(now, before, most)
        rises = [(c.seat, c.kind) for c in result.changes if c.now >= c.fails_from]
        groups = proof.engine.groups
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
        result.summary = _summary(result)
        result.verdict = _verdict(proof.engine.name, rises, result.fails, stale)
        return result

    def _check_comparable(self) -> None:
        """Counts can be compared only with counts of the very same questions."""
        super()._check_comparable()
        name, now = f"the baseline {self.file.name}", _deciding(self._run)
        for seat in self._run.seats:
            made_by = next((run for run in self._held.coverage[::-1] if seat in run.seats), None)
            if made_by is None or seat not in self._held.counts:
                raise Refusal(f"{name} has no counts for {seat}. Add --update-baseline.")
            then = _deciding(made_by)
            if other := [
                f"{option} {'not set' if value is None else value}"
                for option, value in then.items()
                if now.get(option) != value
            ]:
                raise Refusal(
                    f"{name} counted other questions: {', '.join(other)}. Ask those again, or add "
                    "--update-baseline to count these."
                )

    def _empty(self) -> _Counts:
        return _Counts(SCHEMA, self._settings.rules, counts={})

    def _opened(self, held: _Counts) -> _Counts:
        for seat, counted in held.counts.items():
            if counted.asked:
                options = msgspec.structs.asdict(counted.asked)
                seats = list(SEATS) if options.pop("seat") == "both" else [seat]
                claims = [op for kind, op in _CLAIMED_BY.items() if kind in counted.faults]
                held.coverage.append(Coverage(questions=["play", *claims], seats=seats, **options))
                counted.asked = None
                held.coverage.sort(key=lambda run: -len(run.seats))  # that of one seat is the later
        return held

    def _accept(self, proof: Proof) -> None:
        for seat, (_, units, faults) in proof.trials.items():
            self._held.counts[seat] = _Counted(units, faults)

    def _coverage_with_this_run(self) -> list[Coverage]:
        """A seat's counts are those of the last run in the list that has the seat."""
        others = set(SEATS) - set(self._run.seats)
        kept = [run for run in self._held.coverage if others & set(run.seats)]
        return [*kept[-1:], self._run]


def _deciding(run: Coverage) -> dict[str, object]:
    """The options that decide which questions a seat's counts are of."""
    names = ["scope", "limit"]
    names += ["games", "stake", "token", "seat"] if run.games else []
    names += ["seed", "seat"] if run.limit else []
    return {name: options_of(run)[name] for name in names} | {"repeat": run.repeat}


def _summary(result: BaselineResult) -> list[str]:
    unit = str(result.unit)
    lines = [
        f"{change.kind} as {change.seat}: {change.now:,} in {text.count(change.out_of, unit)}, "
        f"against {change.before:,}. It would fail from {change.fails_from:,}."
        for change in result.changes
        if change.before or change.now or change.kind in ("win_lost", "draw_lost")
    ]
    kept = f"{result.path} counts {unit}s with a fault."
    return [f"{kept} Chance alone gives a rise that fails less than once in 1,000 runs.", *lines]


def _verdict(name: str, rises: list[tuple[Seat, Kind]], fails: bool, stale: bool) -> str:
    if rises:
        where = text.listed(f"{kind} as {seat}" for seat, kind in rises)
        return f"{name} errs more often than its baseline: {where}.{'' if fails else ' ' + EXCUSED}"
    advice = " It errs less often now: run with --update-baseline." if stale else ""
    return f"{name} errs no more often than its baseline, within sampling error.{advice}"
