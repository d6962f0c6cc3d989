"""Values, mixes and the engines that show their dice, in plain sentences."""

from collections.abc import Sequence
from itertools import groupby

from ...solvers.rules import OTHER, Rules, Seat
from ..model.record import Exploit, Finding, Report, Start
from ..model.terms import Result
from ..model.text import count, listed
from .words import stakes, stakes_by_result, token_with

BIDS_SHOWN = 12
VALUE = "A value is the score to expect with best play by both, where a win is 1 and a draw 1/2."
SHOW_DICE = (
    "If the engine bids at random, that opponent sees too much, and one answer does not show what "
    "it really gets. To have its mix judged exactly, let it show its dice with `bids` and `place`."
)
CAUSES = {
    "weights_not_a_list": "its weights are not a list",
    "weight_not_a_number": "a weight is not a number",
    "weight_not_finite": "a weight is not finite",
    "weight_negative": "a weight is negative",
    "weights_all_zero": "all its weights are zero",
    "wrong_number_of_weights": "it gives the wrong number of weights",
    "weight_below_minimum": "it has weight on a bid below the lowest allowed",
}
_GETS: dict[Result, str] = {"win": "wins", "draw": "draws", "loss": "loses"}


def chance(report: Report) -> list[tuple[str, str]]:
    """What opens the summary, if an engine with `play` starts where best play needs chance."""
    engine = report.engine
    if not (engine and "play" in engine.ops):
        return []
    if starts := [start for start in engine.starts if start.needs_chance]:
        return [("Chance", f"{_named_start(starts, report.rules)} {SHOW_DICE}")]
    by_result = stakes_by_result(report.cross_check.bands, report.rules)
    if report.plan.stake is not None or "up to chance" not in by_result:
        return []
    where = stakes(sorted(set(by_result["up to chance"])))
    said = (
        f"From {where} best play {_needs(report.rules)}, and a safe decision may still be a poor "
        "one. --stake N gives the value of a start. To have a mix of bids judged, let the engine "
        "show its dice with `bids` and `place`."
    )
    return [("Chance", said)]


def _needs(rules: Rules) -> str:
    """Where only the winner pays, the chance may be just that of a toss."""
    return "draws its bids at random" if rules.both_pay else "is up to chance"


def _named_start(starts: list[Start], rules: Rules) -> str:
    def as_seat(start: Start) -> str:
        return f"as {start.seat}{f' (token with {start.game.token})' * bool(start.game.token)}"

    said = f"From stake {starts[0].game.stake} best play {_needs(rules)}."
    if why := starts[0].why_no_value:
        said += f" Its value is not worked out: {why}."
    else:
        values = listed(f"{start.value:.6f} {as_seat(start)}" for start in starts)
        said += f" The value is {values}. {VALUE}"
    gets = listed(f"{_GETS[start.game.result]} {as_seat(start)}" for start in starts)
    games = "games" if starts[1:] else "game"
    luck = " and has the luck of any toss" * rules.tosses
    return f"{said} In the {games} below an opponent sees each bid{luck}, and the engine {gets}."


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


def purses(seat: Seat, mine: int, theirs: int, token: Seat | None, has_won: bool = False) -> str:
    held = f", and {token} holds the tie token" * bool(token)
    now = f"{seat} has won the auction. Now " * has_won
    return f"{now}{seat} has {count(mine, 'coin')} and {OTHER[seat]} has {theirs}{held}."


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
