"""A comparison of counts in plain sentences."""

from ..model.coverage import Coverage
from ..model.terms import UNSAFE, Kind, Op
from ..model.text import count, listed
from .baseline import EXCUSED
from .count_tests import FEWEST_AT_STAKE, CountComparison
from .counting import ANY_UNSAFE, Count

NO_PROMISE = (
    "An earlier bidcheck made it, and counted fewer answers, so the chance of a false alarm is not "
    "known. Run with --update-baseline."
)
WorstEngine = tuple[Op, tuple[Kind, ...]]  # it has nothing but those faults in those answers
WORST_ENGINES: dict[WorstEngine, str] = {
    ("play", UNSAFE): "throws away a win or a draw at its first chance",
    ("play", ("illegal",)): "makes only illegal decisions",
    ("play", ("error",)): "always raises an error in `play`",
    ("price", ("wrong_price",)): "has every price wrong",
    ("price", ("error",)): "always raises an error in `price`",
    ("outcome", ("wrong_outcome",)): "has every outcome wrong",
    ("outcome", ("error",)): "always raises an error in `outcome`",
}


def promise(fails_on_fixed: bool) -> str:
    return (
        f"An unchanged engine fails by chance less than {'twice' if fails_on_fixed else 'once'} in "
        "1,000 pairs of a baseline and a run. That leaves out a first illegal decision or error, "
        "which always fails, even if the engine is unchanged and makes them only rarely."
    )


def too_few(unsafe: Count, run: Coverage, unit: str) -> str:
    """Why, and how many would do."""
    way_out = "Ask about other states or starts, or use --compare states."
    if unsafe.at_worst and (run.games or run.limit):
        # Half as many again as the share so far suggests, since the next ones may differ.
        enough = 3 * FEWEST_AT_STAKE * unsafe.trials // (2 * unsafe.at_worst) + 1
        way_out = f"About {'--games' if run.games else '--limit'} {enough} would do."
    return (
        f"{count(unsafe.at_worst, unit)} had a win or a draw to lose, and it takes "
        f"{FEWEST_AT_STAKE} to tell a bad engine from bad luck. {way_out}"
    )


def cannot_fail(passing: list[WorstEngine], unit: str) -> str:
    engines = listed(map(WORST_ENGINES.__getitem__, passing), "or")
    return (
        f"This baseline would pass even the worst engine, one that {engines}. Too few of its "
        f"{unit}s could still go wrong in that way."
    )


def lines(comparisons: list[CountComparison], unit: str) -> list[str]:
    shown = (c for c in comparisons if c.before or c.now.faulty or c.measure.kinds[0] in UNSAFE)
    return [_line(comparison, unit) for comparison in shown]


def verdict(name: str, risen: list[CountComparison], fails: bool, stale: bool) -> str:
    """A sampled count is named only if the full count of the same faults has not risen too."""
    in_full = [one.faults for one in risen if not one.measure.is_sampled]
    named = (one for one in risen if not (one.measure.is_sampled and one.faults in in_full))
    if rises := list(map(_label, named)):
        excused = "" if fails else f" {EXCUSED}"
        return f"{name} errs more often than its baseline: {'; '.join(rises)}.{excused}"
    advice = " It errs less often now: run with --update-baseline." if stale else ""
    return f"{name} errs no more often than its baseline, within sampling error.{advice}"


def _line(one: CountComparison, unit: str) -> str:
    trials = count(one.now.trials, unit if one.measure.op == "play" or unit == "game" else "claim")
    limit = f"It would fail from {one.fails_from:,}."
    if one.fails_from > one.now.trials:
        limit = "This count cannot fail."
    return f"{_label(one)}: {one.now.faulty:,} in {trials}, against {one.before:,}. {limit}"


def _label(one: CountComparison) -> str:
    seats = "in either seat" if one.seats[1:] else f"as {one.seats[0]}"
    name = "win_lost or draw_lost" if one.measure == ANY_UNSAFE else one.measure.name
    return f"{name} {seats}"
