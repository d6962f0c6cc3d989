"""What a run has changed against its baseline, for the report."""

from collections import Counter

from ...solvers.rules import Seat
from ..cross.answers import Answers
from ..judge.tally import Tally
from ..report.record import BaselineResult, Op
from ..text import visible
from .baseline import Baseline
from .opening import Opening


def changes(answers: Answers, baseline: Baseline, tally: Tally, opening: Opening) -> BaselineResult:
    def where(op: Op, seat: Seat, board: int, state: int) -> str:
        truth = answers.truth
        purses = f" with {truth.purses.mine[state]} coins against {truth.purses.theirs[state]}"
        return f"{op} as {seat} on {truth.tree.names[board]}{purses * (op != 'price')}"

    counts: Counter[str] = Counter()
    for group, count in tally.groups.items():
        counts[group.novelty] += count
    return BaselineResult(
        visible(baseline.path),
        new=counts["new"],
        worse=counts["worse"],
        known=counts["known"],
        fixed=tally.fixed,
        improved=tally.improved,
        new_opening=opening.stakes(opening.new),
        fixed_opening=opening.stakes(opening.fixed),
        fixed_examples=[where(*example) for example in reversed(tally.fixed_examples)],
    )
