"""Values, mixes and the engines that show their dice, in plain sentences."""

from collections.abc import Sequence
from itertools import groupby

from ...solvers.rules import OTHER
from ..model.finding import Exploit, Finding
from ..model.text import count, listed
from .words import purses, token_with

BIDS_SHOWN = 12
CAUSES = {
    "weights_not_a_list": "its weights are not a list",
    "weight_not_a_number": "a weight is not a number",
    "weight_not_finite": "a weight is not finite",
    "weight_negative": "a weight is negative",
    "weights_all_zero": "all its weights are zero",
    "wrong_number_of_weights": "it gives the wrong number of weights",
    "weight_below_minimum": "it has weight on a bid below the lowest allowed",
}


def share(weight: float) -> str:
    """Never 0% or 100% unless it is so."""
    if weight in (0, 1):
        return f"{weight:.0%}"
    return "<0.01%" if weight < 1e-4 else ">99.99%" if weight > 1 - 1e-4 else f"{weight:.2%}"


def mix(weights: Sequence[float]) -> str:
    """The heaviest bids. Neighbours with the same weight count as one."""
    runs = [[*bids] for w, bids in groupby(range(len(weights)), weights.__getitem__) if w]
    if len(runs) == 1 and len(runs[0]) == 1:
        return f"always {runs[0][0]}"
    runs.sort(key=lambda run: -len(run) * weights[run[0]])
    parts = [
        f"{run[0]} to {run[-1]} ({share(weights[run[0]])} each)"
        if run[1:]
        else f"{run[0]} ({share(weights[run[0]])})"
        for run in sorted(runs[:BIDS_SHOWN])
    ]
    if rest := [weights[bid] for run in runs[BIDS_SHOWN:] for bid in run]:
        parts.append(f"{count(len(rest), 'other bid')} ({share(sum(rest))} in all)")
    return listed(parts, "or")


def story(finding: Finding) -> list[str]:
    seat, is_square = finding.seat, finding.question.op == "place"
    here = purses(seat, finding.mine, finding.theirs, finding.token, is_square)
    if not (found := finding.exploit):
        due = f" Bids from 0 to {finding.mine} need {count(finding.mine + 1, 'weight')}."
        due *= finding.cause == "wrong_number_of_weights"
        if finding.cause == "weight_below_minimum":
            return [here, f"{answer(finding)} If a bid of 0 is drawn, it forfeits the game."]
        return [here, f"{answer(finding)}{due} That forfeits the game."]
    start = (
        f"From stake {found.stake}{token_with(found.token)}, the value for {seat} is "
        f"{found.value:.6f}, and the best opponent holds the engine to {found.best:.6f}."
    )
    decision = _square(finding, found) if is_square else _bids(finding, found)
    return [f"{start} It loses some of that here.", here, *decision]


def _bids(finding: Finding, found: Exploit) -> list[str]:
    best = f"A best mix, which secures {found.worth:.6f}: {mix(found.best_weights)}."
    if not found.weights:
        return ["The engine gives no mix, which forfeits the game.", best]
    return [
        answer(finding),
        f"{OTHER[finding.seat]} bids {found.reply}, which holds it to {found.gets:.6f} even if it "
        "plays perfectly from then on.",
        best,
    ]


def _square(finding: Finding, found: Exploit) -> list[str]:
    best = f"Square {found.best_square} is worth {found.worth:.6f}."
    if finding.square is None:
        return ["The engine names no free square, which forfeits the game.", best]
    return [f"{answer(finding)} That is worth {found.gets:.6f}.", best]


def answer(finding: Finding) -> str:
    if finding.kind == "error":
        return f"The engine's {finding.question.op} raised an error."
    if finding.question.op == "place":
        return f"The engine takes square {finding.square!r}."
    if finding.exploit and finding.exploit.weights:
        return f"The engine bids {mix(finding.exploit.weights)}."
    return f"The engine's weights are {finding.claimed}."
