"""A baseline that lists each fault, and so can tell a new one from a known one."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from ...solvers.rules import SEATS, Seat
from ..ask.answers import Answers, Batch
from ..judge.log import Log
from ..judge.tally import Tally
from ..model.coverage import Coverage
from ..model.record import BaselineResult, Report
from ..model.terms import Op
from ..model.text import count, listed
from ..proof.opening import NOT_KNOWN, Openings
from ..report.words import by_seat
from ..truth.results import Array
from .baseline import EXCUSED, FIXED_MORE, Baseline, Shape
from .sign_test import is_a_rise

FIXED_EXAMPLES = 5
RISK = Fraction(1, 10**6)  # of failing an unchanged random engine that is given other seeds
NOT_REPEATABLE = (
    "the engine gave other answers when it was asked again with the same seed, so one run "
    "cannot be compared with another. Keep no state between calls, and draw random numbers from "
    "`random`, `numpy.random`, `Math.random` or the seed in each request. Or gate it by how often "
    "it errs, with --compare counts."
)
NOT_COVERED = (
    "it was made with {}. This run asks other questions too, and there is no telling whether "
    "the faults that it finds with those are old or new. Pass those options, or add "
    "--update-baseline to accept the faults."
)
OTHER_SEEDS = (
    "it was made with {}, at seed {} and repeat {}. A random engine errs in other states when "
    "those change. Pass them, or gate it with --compare counts."
)


class FaultListBaseline(Baseline[Shape]):
    def mark(self, log: Log) -> None:
        self._log = log
        if log.repeatable:
            log.compare_with(self._grades_to_compare)

    def mark_as_after_an_update(self, log: Log) -> bool:
        if log.repeatable:
            log.compare_with(lambda answers: answers.grades)
            log.starts_before = {seat: (np.array(True), np.array(NOT_KNOWN)) for seat in SEATS}
        return log.repeatable

    @abstractmethod
    def grades(self, batches: Sequence[Batch]) -> Array:
        """For each answer, the baseline's grade there. UNASKED if it does not cover that state."""

    def _grades_to_compare(self, answers: Answers) -> Array:
        return self.grades(answers.batches)

    def compare(self, report: Report, log: Log, openings: Openings) -> BaselineResult:
        result, tally, plan = BaselineResult(self._name), log.tally(), report.plan
        if not log.repeatable:
            return self._refuse(result, "it is not repeatable", NOT_REPEATABLE)
        faults: Counter[str | None] = Counter()
        for group, size in tally.groups.items():
            faults[group.novelty] += size
        result.new, result.worse, result.known = faults["new"], faults["worse"], faults["known"]
        result.uncovered, result.fixed = faults["uncovered"], tally.fixed
        result.improved = tally.improved
        self._add_details(result, log, openings)

        failing = [group for group in tally.groups if group.cause.kind in plan.fail_on]
        in_play: list[Seat] = [group.seat for group in failing if group.cause.op == "play"]
        # A fault that does not fail by itself does once it costs a game that it did not.
        costs_a_game = any(result.new_opening[s] or result.gets_less[s] for s in in_play)
        stale = plan.fail_on_fixed and (result.fixed > 0 or any(result.fixed_opening.values()))
        result.fails = stale or costs_a_game or any(g.novelty in ("new", "worse") for g in failing)
        self._put_into_words(result, stale)

        if result.fails and not stale and (run := self._update_with_other_seeds(report, result)):
            result.fails = False
            reason = "its answers depend on how it is asked, and this run asks otherwise"
            return self._refuse(
                result, reason, OTHER_SEEDS.format(_flags(run), run.seed, run.repeat)
            )

        # Where the baseline did not ask, a fault or a lost game may be old or new.
        in_doubt: set[Seat] = {group.seat for group in failing if group.novelty == "uncovered"}
        in_doubt.update(seat for seat in in_play if openings.newly_beaten[seat].any())
        seats: list[Seat] = [seat for seat in in_doubt if self._asks_more(seat)]
        mended, broken = result.fixed + result.improved, result.new + result.worse
        in_claims = any(g.cause.op != "play" and g.novelty in ("new", "worse") for g in failing)
        if result.fails and mended > broken and (broken or costs_a_game) and not in_claims:
            result.verdict += FIXED_MORE.format(f"{mended:,} against {broken:,}")
        if result.fails or not seats:
            return result
        run = self._last_run(*seats) or self._stored.coverage[-1]
        reason = "it errs in questions that the baseline does not cover"
        return self._refuse(result, reason, NOT_COVERED.format(_flags(run)))

    def _update_with_other_seeds(self, report: Report, result: BaselineResult) -> Coverage | None:
        """The last update, if the engine is random and had other seeds then.

        Its faults move with the seeds, so new ones show nothing, unless far more came than went.
        """
        last, trials = self._last_run(*self._run.seats) or self._run, result.new + result.fixed
        if self._run.draws_alike(last) or self._settings.update_baseline or self._log.failure:
            return None
        if self._run.repeat <= last.repeat and is_a_rise(result.fixed, result.new, trials, RISK):
            return None
        failing = [one for one in report.findings if one.baseline in ("new", "worse")]
        return last if self._source.is_random(self._log, failing or report.findings) else None

    @abstractmethod
    def _add_details(self, result: BaselineResult, log: Log, openings: Openings) -> None: ...

    def _check_questions(self, seat: Seat) -> None:
        """Refuses nothing: answers are compared one by one, so a run may ask other questions."""

    def _asks_more(self, seat: Seat) -> bool:
        """Whether the run asked the seat something that the baseline has no way to compare."""
        return self._log.tally(seat).beyond_baseline > 0 and not self._compares_games(seat)

    def _compares_games(self, seat: Seat) -> bool:
        """Whether the results of whole games can stand in for states that are not covered."""
        return False

    def _runs_with(self, op: Op, seat: Seat) -> list[Coverage]:
        return [run for run in self._stored.coverage if op in run.questions and seat in run.seats]

    def _covers_all_of(self, seat: Seat, op: Op) -> bool:
        """Whether the baseline covers all such questions that this run asks. An update does."""
        stored, runs = self._stored.coverage, self._runs_with(op, seat)
        # Only this seat's updates count, or the other seat's if it has none.
        earlier = [run for run in stored if seat in run.seats] or stored
        if not any(op in run.questions for run in earlier):
            return True  # the engine had no such answers, so each fault among them is new
        included = (run.includes(self._run, [seat]) for run in runs if not run.follows_games)
        return not self._compares_games(seat) and (self._settings.update_baseline or any(included))

    def _coverage_with_this_run(self) -> list[Coverage]:
        """No run is listed that another one includes."""

        def has_all(one: Coverage, other: Coverage) -> bool:
            return one.includes(other, other.seats) and {*one.questions} >= {*other.questions}

        run = self._run
        kept = [other for other in self._stored.coverage if not has_all(run, other)]
        return kept if any(has_all(other, run) for other in kept) else [*kept, run]

    def _put_into_words(self, result: BaselineResult, stale: bool) -> None:
        opened, less = (sum(map(len, s.values())) for s in (result.new_opening, result.gets_less))
        if result.gets_less == result.new_opening:  # the verdict need not name those stakes twice
            less = 0
        changes = [
            *([f"has {count(result.new, 'new finding')}"] if result.new else []),
            *([f"does worse in {count(result.worse, 'known finding')}"] if result.worse else []),
            *([f"can be beaten at {count(opened, 'more stake')}"] if opened else []),
            *([f"gets less from {count(less, 'start')}"] if less else []),
        ]
        name = self._source.name
        verdict = [f"{name} has nothing new or worse than its baseline."]
        if changes:
            verdict = [f"Against its baseline, {name} {listed(changes)}."]
        lines = [
            f"{result.path}: {result.new:,} new, {result.worse:,} worse, "
            f"{result.known:,} known ({result.improved:,} improved), {result.fixed:,} fixed."
        ]
        seats: list[Seat] = [seat for seat in self._run.seats if self._asks_more(seat)]
        beyond = Tally.total(map(self._log.tally, seats))
        wrong = sum(size for group, size in beyond.groups.items() if group.novelty == "uncovered")
        if seats:
            every = count(beyond.decisions + beyond.claims, "answer")
            answers = f"{beyond.beyond_baseline:,} of the {every} as {listed(seats)}"
            lines.append(f"The baseline does not cover {answers}.")
            verdict.append(
                f"{lines[-1]} That part was not compared, and has {count(wrong, 'fault')}."
            )
        if (changes or wrong) and not result.fails:
            verdict.append(EXCUSED)
        if never_met := result.uncovered - wrong:
            faults = count(never_met, "fault")
            verdict.append(
                f"Apart from that, it has {faults} where the baseline's games never came."
            )
            lines.append(
                f"{faults} in states to which its games never came. "
                "Those fail only if the engine gets less from some start."
            )
        for change, starts in (
            ("gets less than it did", result.gets_less),
            ("can newly be beaten", result.new_opening),
            ("can no longer be beaten", result.fixed_opening),
        ):
            lines += [f"It {change} {by_seat(starts)}."] if any(starts.values()) else []
        if result.fixed_examples:
            updates = self._settings.update_baseline and not self._log.failure
            advice = "" if updates else " Run with --update-baseline to hold on to that."
            lines.append(f"Fixed, for instance: {result.fixed_examples[0]}.{advice}")
        if stale:
            verdict.append("The baseline holds what is now fixed: run with --update-baseline.")
        result.verdict, result.summary = " ".join(verdict), lines


def _flags(run: Coverage) -> str:
    return " ".join(f"--{name} {value}" for name, value in run.options.items() if value is not None)
