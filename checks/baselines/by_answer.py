"""A baseline that lists each fault, and so can tell a new one from a known one."""

from collections import Counter

from ...solvers.rules import Seat
from ..judge.known import Known
from ..judge.log import Log
from ..model.record import BaselineResult, Report
from ..model.text import count, listed
from ..report.words import by_seat
from ..sources.source import Proof
from .baseline import EXCUSED, Baseline, Shape
from .coverage import as_flags, includes

FIXED_EXAMPLES = 5
NOT_REPEATABLE = (
    "the engine gave other answers when it was asked again with the same seed, so one run "
    "cannot be compared with another. Draw its random numbers from the seed in each request, "
    "and keep no state between calls. Or gate it by how often it errs, with --compare counts."
)


class ByAnswer(Baseline[Shape], Known):
    def known(self, log: Log) -> Known | None:
        return self if log.repeatable else None

    def compare(self, report: Report, proof: Proof) -> BaselineResult:
        tally, plan, groups = proof.faults.tally, report.plan, proof.engine.groups
        result = BaselineResult(self._name)
        if not proof.engine.repeatable:
            return self._refused(result, "it is not repeatable", NOT_REPEATABLE)
        faults: Counter[str] = Counter()
        for group, size in tally.groups.items():
            faults[group.novelty] += size
        result.new, result.worse, result.known = faults["new"], faults["worse"], faults["known"]
        result.uncovered, result.fixed = faults["uncovered"], tally.fixed
        result.improved = tally.improved
        in_doubt = self._add_details(result, proof)

        # A fault that does not fail by itself does once it costs a game that it did not.
        costly = {s for by in (result.new_opening, result.gets_less) for s in by if by[s]}
        failing = [group for group in groups if group.kind in plan.fail_on]
        in_play = {group.seat for group in failing if group.op == "play"}
        stale = plan.fail_on_fixed and (result.fixed > 0 or any(result.fixed_opening.values()))
        result.fails = plan.fails_on_any(groups) or bool(costly & in_play) or stale
        uncovered = {group.seat for group in groups if group.baseline == "uncovered"}
        excused = all(map(self._excuses_uncovered, uncovered))
        result.summary = _summary(
            result, excused, self._settings.update_baseline and not report.fault
        )
        result.verdict = _verdict(proof.engine.name, result, excused, stale)

        undecided = {group.seat for group in failing if group.baseline == "uncovered"}
        undecided = {seat for seat in undecided if not self._excuses_uncovered(seat)}
        if not result.fails and (undecided := undecided | in_doubt & in_play):
            reason = "it errs where this run goes beyond the runs that made the baseline"
            return self._refused(result, reason, self._way_out(undecided))
        return result

    def _add_details(self, result: BaselineResult, proof: Proof) -> set[Seat]:
        """Returns the seats that can be beaten from a start of which the baseline cannot say."""
        return set()

    def _excuses_uncovered(self, seat: Seat) -> bool:
        """Whether a fault that the baseline does not cover can be judged in another way."""
        return False

    def _covers_all_of(self, seat: Seat) -> bool:
        """An update accepts every fault, so there is nothing for it to leave uncovered."""
        if self._excuses_uncovered(seat):
            return False
        held = (run for run in self._held.coverage if not run.follows_games)
        return self._settings.update_baseline or any(includes(h, self._run, [seat]) for h in held)

    def _way_out(self, seats: set[Seat]) -> str:
        held = self._held.coverage
        made_with = as_flags(next((run for run in held[::-1] if seats & {*run.seats}), held[-1]))
        return (
            f"it was made with {made_with}. This run asks other questions too, and there is no "
            "telling whether the faults that it finds with those are old or new. Pass the "
            "baseline's options, or add --update-baseline to accept those faults."
        )

    def _refused(self, result: BaselineResult, reason: str, way_out: str) -> BaselineResult:
        result.refused = way_out
        result.summary.append(f"{result.path} is refused: {way_out}")
        name = self._source.name
        result.verdict = f"{name} did not pass the gate: {reason}, so its baseline is refused."
        return result


def _summary(result: BaselineResult, excused: bool, updates: bool) -> list[str]:
    lines = [
        f"{result.path}: {result.new:,} new, {result.worse:,} worse, "
        f"{result.known:,} known ({result.improved:,} improved), {result.fixed:,} fixed."
    ]
    if result.uncovered and excused:
        lines.append(
            f"{count(result.uncovered, 'fault')} in states to which its games never came. "
            "Those fail only if the engine gets less from some start."
        )
    elif result.uncovered:
        lines.append(f"{count(result.uncovered, 'fault')} in states that it does not cover.")
    if less := by_seat(result.gets_less):
        lines.append(f"It gets less than it did {less}.")
    if beaten := by_seat(result.new_opening):
        lines.append(f"It can newly be beaten {beaten}.")
    if safe := by_seat(result.fixed_opening):
        lines.append(f"It can no longer be beaten {safe}.")
    if result.fixed_examples:
        advice = "" if updates else " Run with --update-baseline to hold on to that."
        lines.append(f"Fixed, for instance: {result.fixed_examples[0]}.{advice}")
    return lines


def _verdict(name: str, result: BaselineResult, excused: bool, stale: bool) -> str:
    opened, less = (sum(map(len, by.values())) for by in (result.new_opening, result.gets_less))
    changes = [
        *([f"has {count(result.new, 'new finding')}"] if result.new else []),
        *([f"does worse in {count(result.worse, 'known finding')}"] if result.worse else []),
        *([f"can be beaten at {count(opened, 'more stake')}"] if opened else []),
        *([f"gets less from {count(less, 'start')}"] if less > opened else []),
    ]
    sentences = [f"{name} has nothing new or worse than its baseline."]
    if changes:
        sentences = [f"Against its baseline, {name} {listed(changes)}."]
        sentences += [] if result.fails else [EXCUSED]
    if result.uncovered:
        where = "where the baseline's games never came" if excused else "beyond the baseline"
        sentences.append(f"Apart from that, it has {count(result.uncovered, 'fault')} {where}.")
    if stale:
        sentences.append("The baseline holds what is now fixed: run with --update-baseline.")
    return " ".join(sentences)
