"""A baseline for an engine that is random: how often each kind of fault occurs in each seat."""

from functools import partial
from typing import Literal

from ...solvers.rules import SEATS, Seat
from ..judge.causes import Cause
from ..judge.log import Log
from ..model.errors import Refusal
from ..model.record import BaselineResult, Change, GroupCount, Report
from ..model.terms import UNSAFE, Kind, Op
from ..proof.opening import Openings
from . import count_words
from .baseline import FIXED_MORE, Baseline, BaselineFile
from .count_tests import FEWEST_AT_STAKE, CountComparison, StoredCounts, compare_counts, total
from .counting import ANY_UNSAFE, Count, Counts, Measure, counts


class _File(BaselineFile, kw_only=True):
    counts: dict[Seat, StoredCounts]


class CountBaseline(Baseline[_File]):
    shape, empty = _File, {"counts": dict[str, object]()}
    advice = "keeps counts. Pass --compare counts"

    def has_accepted(self, seat: Seat, forfeit: Cause) -> bool:
        stored = self._stored.counts.get(seat)
        return bool(stored and stored.faulty(Measure.of(forfeit)))

    def compare(self, report: Report, log: Log, openings: Openings) -> BaselineResult | None:
        """A rise makes the findings that it counts worse. All others are known."""
        if log.failure or report.engine is None:
            return None
        now: dict[Seat, Counts] = {seat: counts(log, seat) for seat in self._run.seats}
        # Without --update-baseline, a run with any other seat has already been refused.
        seats: list[Seat] = [s for s in now if self._asked(s) and not self._other_options(s)]
        stored: dict[Seat, StoredCounts] = {seat: self._stored.counts[seat] for seat in seats}
        compared_with = partial(compare_counts, now=now, log=log, fail_on=self._settings.fail_on)
        comparisons = list(map(self._strict_if_gained, compared_with(stored)))
        _mark_findings(report, {fault for c in comparisons if c.has_risen for fault in c.faults})
        result = self._result(report.engine.groups, comparisons)
        self._check_enough(result, stored, total(one[ANY_UNSAFE] for one in now.values()))
        if self._settings.update_baseline:  # warn of the file as it is about to be
            comparisons = compared_with({seat: StoredCounts.of(now[seat]) for seat in now})
        result.warning = self._warning(comparisons)
        return result

    @property
    def _unit(self) -> Literal["decision", "game"]:
        return "game" if self._run.games else "decision"

    def _strict_if_gained(self, one: CountComparison) -> CountComparison:
        """The baseline has no sample of a kind of answer that the engine has gained since."""
        last = self._last_run(one.seats[0])
        return one._replace(fails_from=1) if last and one.measure.op not in last.questions else one

    def _result(
        self, groups: list[GroupCount], comparisons: list[CountComparison]
    ) -> BaselineResult:
        settings, result = self._settings, BaselineResult(self._name, unit=self._unit)
        for one in comparisons:
            seat, (faulty, trials, _) = "both" if one.seats[1:] else one.seats[0], one.now
            change = Change(seat, one.measure.name, one.before, faulty, trials, one.fails_from)
            result.changes.append(change)
            if one.has_fallen and not (one.is_a_sum or one.measure.is_sampled):
                result.fixed += one.before - faulty
        worse = [group for group in groups if group.baseline == "worse"]
        result.worse = sum(group.count for group in worse)
        result.known = sum(group.count for group in groups) - result.worse
        fallen = (one.has_fallen for one in comparisons if not one.is_a_sum)
        stale = settings.fail_on_fixed and any(fallen)
        risen = [one for one in comparisons if one.has_risen]
        failing = [one for one in risen if {*one.measure.kinds} & {*settings.fail_on}]
        result.fails = stale or bool(failing)

        promise = count_words.promise(settings.fail_on_fixed)
        if self._is_of_version_2():
            promise = count_words.NO_PROMISE
        result.summary = [f"{result.path} counts {self._unit}s with a fault. {promise}"]
        result.summary += count_words.lines(comparisons, self._unit)
        named = failing if result.fails else risen
        result.verdict = count_words.verdict(self._source.name, named, result.fails, stale)
        parts = (one for one in comparisons if not (one.is_a_sum or one.measure.is_sampled))
        only_play = {one.measure.op for one in failing} == {"play"}  # no score counts a claim
        if only_play and (fall := sum(one.before - one.now.faulty for one in parts)) > 0:
            result.verdict += FIXED_MORE.format(f"its counts are {fall:,} lower in all")
        return result

    def _check_enough(
        self, result: BaselineResult, stored: dict[Seat, StoredCounts], unsafe: Count
    ) -> None:
        """Too few trials make no new baseline. An old one passes no fall from perfect to bad."""
        if unsafe.at_worst >= FEWEST_AT_STAKE or not {*UNSAFE} & {*self._settings.fail_on}:
            return
        why = count_words.too_few(unsafe, self._run, self._unit)
        if not stored:
            raise Refusal(f"the baseline {self._name} was not written: {why}")
        was_perfect = not any(one.faulty(ANY_UNSAFE) for one in stored.values())
        is_bad = 2 * unsafe.faulty > unsafe.at_worst
        if was_perfect and is_bad and not (result.fails or self._settings.update_baseline):
            self._refuse(result, "it errs often now, but there is too little to judge by", why)

    def _warning(self, comparisons: list[CountComparison]) -> str:
        """Which engines are so bad that no count would show it."""
        passing: list[count_words.WorstEngine] = []
        for op, kinds in count_words.WORST_ENGINES:
            failing = {*kinds} & {*self._settings.fail_on}
            own = [
                one
                for one in comparisons
                if any(op == o and k in failing for _, o, k in one.faults)
            ]
            if own and not any(one.catches_the_worst for one in own):
                passing.append((op, kinds))
        return count_words.cannot_fail(passing, self._unit) if passing else ""

    def _is_of_version_2(self) -> bool:
        """In a seat of this run. An update counts those seats afresh."""
        stored = (self._stored.counts.get(seat) for seat in self._run.seats)
        return (
            any(one and one.is_of_version_2 for one in stored)
            and not self._settings.update_baseline
        )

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
