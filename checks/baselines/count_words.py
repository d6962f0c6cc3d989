"""A comparison of counts in plain sentences."""

from ..model.record import BaselineResult, Change, Coverage
from ..model.terms import UNSAFE, Kind
from ..model.text import count, listed
from .baseline import EXCUSED
from .count_tests import HALF_THE_RISK, Test
from .counting import ANY_UNSAFE, Count
from .sign_test import least_rise

# With fewer trials that have a win or a draw to lose, an engine could throw away every other one
# and pass against a perfect baseline.
FEWEST_AT_STAKE = 2 * least_rise(0, 100, HALF_THE_RISK)
NO_PROMISE = (
    "It was made by bidcheck 0.2, which counted fewer answers, so the chance of a false alarm is "
    "not known. Run with --update-baseline."
)
_WORST_ENGINES: dict[str, tuple[Kind, ...]] = {
    "throws away every win and draw": UNSAFE,
    "has every price wrong": ("wrong_price",),
    "has every outcome wrong": ("wrong_outcome",),
    "makes only illegal decisions": ("illegal",),
    "always raises an error": ("error",),
}


def promise(fails_on_fixed: bool) -> str:
    also_a_fall = " So does a fall." if fails_on_fixed else ""
    return (
        f"By chance alone, a rise fails less than once in 1,000 runs.{also_a_fall} That leaves out "
        "a first illegal decision or error, which always fails, even if the engine is unchanged "
        "and makes them only rarely."
    )


def too_few(unsafe: Count, run: Coverage, unit: str) -> str:
    """If too few trials have something to lose: why, and how many would do."""
    if unsafe.most >= FEWEST_AT_STAKE:
        return ""
    way_out = "Ask about other states or starts, or use --compare states."
    if unsafe.most and (run.games or run.limit):
        # Half as many again as the share so far suggests, since the next ones may differ.
        enough = 3 * FEWEST_AT_STAKE * unsafe.trials // (2 * unsafe.most) + 1
        way_out = f"About {'--games' if run.games else '--limit'} {enough} would do."
    return (
        f"{count(unsafe.most, unit)} had a win or a draw to lose, and it takes {FEWEST_AT_STAKE} "
        f"to tell a bad engine from bad luck. {way_out}"
    )


def cannot_fail(tests: list[Test], fail_on: list[Kind], unit: str) -> str:
    """Which engines are so bad that no count would show it."""
    passing: list[str] = []
    for engine, kinds in _WORST_ENGINES.items():
        own = [test for test in tests if test.is_about(*set(kinds) & set(fail_on))]
        passing += [engine] if own and not any(test.can_fail for test in own) else []
    if not passing:
        return ""
    return (
        f"This baseline would pass even the worst engine, one that {listed(passing, 'or')}: too "
        f"few of its {unit}s are free of that fault. Count more {unit}s, or mend the engine."
    )


def lines(tests: list[Test], unit: str) -> list[str]:
    shown = (t for t in tests if t.change.before or t.change.now or t.is_about(*UNSAFE))
    return [_line(test, unit) for test in shown]


def verdict(name: str, result: BaselineResult, tests: list[Test], stale: bool) -> str:
    if rises := [_label(test.change) for test in tests if test.has_risen]:
        excused = "" if result.fails else f" {EXCUSED}"
        return f"{name} errs more often than its baseline: {listed(rises)}.{excused}"
    advice = " It errs less often now: run with --update-baseline." if stale else ""
    return f"{name} errs no more often than its baseline, within sampling error.{advice}"


def _line(test: Test, unit: str) -> str:
    change, (_, op, _) = test.change, test.covers[0]
    trials = count(change.out_of, unit if op == "play" or unit == "game" else "claim")
    out_of_reach = "" if test.can_fail or test.has_risen else ", which this run could not reach"
    limit = f"It would fail from {change.fails_from:,}{out_of_reach}."
    return f"{_label(change)}: {change.now:,} in {trials}, against {change.before:,}. {limit}"


def _label(change: Change) -> str:
    name = "win_lost or draw_lost" if change.kind == ANY_UNSAFE else change.kind
    seat = "in either seat" if change.seat == "both" else f"as {change.seat}"
    return f"{name.replace('_throughout', ' throughout a game')} {seat}"
