"""A baseline for an engine that is random: how often each kind of fault occurs in each seat."""

from ...solvers.rules import SEATS, Seat
from ..judge.causes import Cause
from ..judge.log import Log
from ..model.errors import Refusal
from ..model.record import BaselineResult, Report
from ..model.terms import UNSAFE, Kind, Op
from ..proof.opening import Openings
from . import count_words
from .baseline import Baseline, BaselineFile
from .count_tests import Counts, StoredCounts, all_unsafe, tests
from .counting import ANY_UNSAFE, counts, measure_of


class _File(BaselineFile, kw_only=True):
    counts: dict[Seat, StoredCounts]


class CountBaseline(Baseline[_File]):
    shape, empty = _File, {"counts": dict[str, object]()}
    advice = "keeps counts. Pass --compare counts"

    def has_accepted(self, seat: Seat, forfeit: Cause) -> bool:
        stored = self._stored.counts.get(seat)
        return bool(stored and stored.faulty(measure_of(forfeit)))

    def compare(self, report: Report, log: Log, openings: Openings) -> BaselineResult | None:
        """A rise makes the findings that it covers worse. All others are known."""
        if log.failure or report.engine is None:
            return None
        plan, groups, unit = report.plan, report.engine.groups, "game" if log.games else "decision"
        now: Counts = {seat: counts(log, seat) for seat in self._run.seats}
        # Without --update-baseline, a run with any other seat has already been refused.
        seats: list[Seat] = [s for s in now if self._asked(s) and not self._other_options(s)]
        too_few = count_words.too_few(all_unsafe(now), self._run, unit)
        if too_few and not seats:
            raise Refusal(f"the baseline {self._name} is not made: {too_few}")

        stored: dict[Seat, StoredCounts] = {seat: self._stored.counts[seat] for seat in seats}
        made = tests(stored, now, log)
        if not set(UNSAFE) <= set(plan.fail_on):  # the count of both would blame the wrong kind
            made = [test for test in made if test.change.kind != ANY_UNSAFE]
        _mark_findings(report, {fault for test in made if test.has_risen for fault in test.covers})
        result = BaselineResult(self._name, unit=unit, changes=[test.change for test in made])
        result.fixed = sum(test.change.before - test.change.now for test in made if test.has_fallen)
        result.worse = sum(group.count for group in groups if group.baseline == "worse")
        result.known = sum(group.count for group in groups) - result.worse
        stale = plan.fail_on_fixed and result.fixed > 0
        result.fails = stale or plan.fails_on_any(groups)

        updates = self._settings.update_baseline
        is_old = any(one.is_of_version_2 for one in stored.values()) and not updates
        promise = count_words.NO_PROMISE if is_old else count_words.promise(plan.fail_on_fixed)
        heading = f"{result.path} counts {unit}s with a fault. {promise}"
        result.summary = [heading, *count_words.lines(made, unit)]
        result.verdict = count_words.verdict(self._source.name, result, made, stale)
        has_more = any(t.change.now > t.change.before and t.is_about(*UNSAFE) for t in made)
        if too_few and has_more and not result.fails:
            self._refuse(result, "it errs more often, and there is too little to judge by", too_few)
        if updates:  # warn of the file as it is about to be
            made = tests({seat: StoredCounts.of(now[seat]) for seat in now}, now, log)
        result.warning = count_words.cannot_fail(made, plan.fail_on, unit)
        return result

    def _accept(self, log: Log, openings: Openings) -> None:
        for seat in self._run.seats:
            self._stored.counts[seat] = StoredCounts.of(counts(log, seat))

    def _asked(self, seat: Seat) -> dict[str, object] | None:
        counted = self._stored.counts.get(seat)
        return counted and (counted.asked or super()._asked(seat))

    def _opened(self, stored: _File) -> _File:
        for seat, counted in stored.counts.items():
            if min([counted.units, *counted.faults.values(), *(counted.more or {}).values()]) < 0:
                raise Refusal(f"the baseline {self._name} is damaged: {seat} has a negative count")
        return stored


def _mark_findings(report: Report, risen: set[tuple[Seat, Op, Kind]]) -> None:
    for group in report.engine.groups if report.engine else ():
        group.baseline = "worse" if (group.seat, group.op, group.kind) in risen else "known"
    for finding in report.findings:
        seats = SEATS if finding.mirror else (finding.seat,)
        is_worse = any((seat, finding.question.op, finding.kind) in risen for seat in seats)
        finding.baseline = "worse" if is_worse else "known"
    report.findings.sort(key=lambda finding: finding.baseline == "known")
