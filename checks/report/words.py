"""A run in plain sentences, written once for every format."""

from collections.abc import Sequence
from itertools import groupby

from ...solvers.rules import SEATS, Rules, Seat
from ..model.auction import chooser
from ..model.record import Band, Disagreement, EngineResult, LeftOut, Reason, Report, Status
from ..model.terms import FORFEITING, Kind, Result
from ..model.text import backed_up, count, listed

MOST_RUNS, MOST_NAMES = 8, 5

STATUS: dict[Status, str] = {
    "pass": "PASS",
    "fail": "FAIL",
    "refused": "REFUSED",
    "incomplete": "INCOMPLETE",
    "solvers_disagree": "SOLVERS DISAGREE",
}
KIND: dict[Kind, tuple[str, str]] = {
    "illegal": ("illegal decision", "illegal decisions"),
    "win_lost": ("forced win thrown away", "forced wins thrown away"),
    "draw_lost": ("draw thrown away", "draws thrown away"),
    "error": ("error", "errors"),
    "wrong_price": ("wrong price", "wrong prices"),
    "wrong_outcome": ("wrong claim of an outcome", "wrong claims of an outcome"),
    "exploitable": ("exploitable start", "exploitable starts"),
    "wrong_value": ("wrong value", "wrong values"),
}
LEFT_OUT: dict[Reason, tuple[str, str]] = {
    "unknown_column": ("column that bidcheck does not know", "columns that bidcheck does not know"),
    "other_seat": ("column of the other seat", "columns of the other seat"),
    "not_a_row": ("title, comment or repeated header", "titles, comments or repeated headers"),
    "no_claim": ("cell with no value", "cells with no value"),
    "cannot_arise": ("board that cannot arise", "boards that cannot arise"),
    "unknown_name": ("other name that the engine has", "other names that the engine has"),
    "similar_name": (
        "name that is like one of bidcheck's but was not used",
        "names that are like bidcheck's but were not used",
    ),
    "beside_dice": ("function beside `bids` and `place`", "functions beside `bids` and `place`"),
}
CAN: dict[Result, str] = {
    "win": "can force a win",
    "draw": "can force a draw",
    "loss": "cannot force even a draw",
}
# Each is said where the word first comes up, in the terminal and on the page alike.
TERMS = {
    "auction": "Both seats seal a bid, and the higher one places its mark, an X or an O.",
    "stake": "A stake is X's coins at the start; O has the rest.",
    "beaten": "Beaten means held to less than it could force.",
    "price": "A price is the share of all coins that forces a seat's line, if bids could be split.",
}
_TIES = {
    "o": "O wins ties",
    "x": "X wins ties",
    "advantage": "a token may be spent to win a tie",
    "alternate": "ties are won in turn, by a token",
    "unknown": "the tie rule is unknown",
    "toss": "a coin toss settles ties",
    "rebid": "ties are bid again",
    "last-loser": "the last auction's loser wins a tie",
    "last-winner": "the last auction's winner wins a tie",
}


def badge(report: Report) -> str:
    return "SOLVER FAILED" if report.cross_check.crashes else STATUS[report.status]


def runs_in(numbers: list[int]) -> list[tuple[int, int]]:
    groups = (list(run) for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return [(run[0][1], run[-1][1]) for run in groups]


def spans(runs: list[tuple[int, int]], last: str = "and") -> str:
    shown = [str(a) if a == b else f"{a} to {b}" for a, b in runs[:MOST_RUNS]]
    more = sum(b - a + 1 for a, b in runs[MOST_RUNS:])
    return listed([*shown, f"{more:,} more"] if more else shown, last)


def stakes(numbers: list[int]) -> str:
    return f"stake{'s' * (len(numbers) != 1)} {spans(runs_in(numbers))}"


def by_seat(opening: dict[Seat, list[int]]) -> str:
    return "; ".join(f"as {seat} at {stakes(opening[seat])}" for seat in SEATS if opening.get(seat))


def token_with(holder: Seat | None) -> str:
    return f", token with {holder}" if holder else ""


def percent(part: int, whole: int) -> str:
    """Rounded down, so that 100% means all."""
    if part in (0, whole):
        return f"{100 * part // whole}%"
    hundredths = 10_000 * part // whole
    return f"{hundredths / 100:g}%" if hundredths else "under 0.01%"


def board_rows(board: Sequence[str], columns: int) -> list[str]:
    return [" ".join(board[at : at + columns]) for at in range(0, len(board), columns)]


def rules(record: Rules) -> str:
    payer, payee = ("each seat", "other") if record.both_pay else ("the winner", "loser")
    parts = [
        f"{record.rows}x{record.columns} board",
        f"pot {record.pot}",
        f"{payer} pays its bid to the {'bank' if record.to_bank else payee}",
        "the richer wins a tie, and between equal purses " * record.richer_wins_ties
        + _TIES[record.level_ties],
        *(["bids are at least 1"] if record.min_bid else []),
        *(["a full board goes to the richer"] if record.full_board == "richer" else []),
    ]
    return ", ".join(parts) + "."


def facts(report: Report) -> list[tuple[str, str]]:
    """The labelled lines of the summary."""
    cross, engine, baseline = report.cross_check, report.engine, report.baseline
    declared = [name.replace("_", "-") for name in report.plan.declared]
    own = f" The engine declares its {listed(declared)}." if declared else ""
    lines = [("Rules", f"{rules(report.rules)}{own} {TERMS['auction']}")]
    if cross.checks:
        lines.append(("Cross-check", _cross_check(report)))
    for token, bands in groupby(cross.bands, lambda band: band.token):
        start = f"With the token held by {token}: " if token else ""
        lines.append(("Empty board", start + _bands(list(bands), report.rules)))
    if cross.bands:
        lines[-1] = (lines[-1][0], f"{lines[-1][1]} {TERMS['stake']}")
    if engine:
        lines.append(("Judged", _coverage(report, engine)))
        if engine.left_out:
            parts = (left_out(reason, names) for reason, names in engine.left_out.items())
            lines.append(("Not judged", f"{'; '.join(parts)}."))
        if engine.games is not None:
            below = f"{engine.games_below_guarantee:,} ended below a guarantee that it had held"
            lines.append(("Games", f"{engine.games:,} played, and {below}. They are a sample."))
        if found := [f"{n:,} {kind}" for kind, n in engine.counts.items() if n]:
            lines.append(("Findings", ", ".join(found) + "."))
        if found and "play" in engine.ops and not (engine.starts and _one_stake(report)):
            lines.append(("Opening", f"{opening(report, engine)} {TERMS['beaten']}"))
        if exploitable := by_seat(engine.exploitable_from):
            more = f"more than the margin of {report.plan.margin:g}"
            lines.append(("Opening", f"It gives away {more} {exploitable}."))
    if baseline:
        lines += [("Baseline", sentence) for sentence in baseline.summary]
    return lines


def left_out(reason: Reason, names: list[str]) -> str:
    more = [f"{len(names) - MOST_NAMES:,} more"] if len(names) > MOST_NAMES else []
    return f"{count(len(names), *LEFT_OUT[reason])} ({listed(names[:MOST_NAMES] + more)})"


def not_judged(reasons: LeftOut) -> str:
    """For a verdict: of what was left out, the parts that could be claims or hooks."""
    parts = [
        left_out(reason, names)
        if reason in ("similar_name", "beside_dice")
        else count(len(names), *LEFT_OUT[reason])
        for reason, names in reasons.items()
        if reason not in ("not_a_row", "unknown_name")
    ]
    return f"Not judged: {listed(parts)}." if parts else ""


def _cross_check(report: Report) -> str:
    cross = report.cross_check
    if cross.crashes:
        return "A solver could not run, so nothing was compared."
    ran = sum(not check.skipped for check in cross.checks)
    deciders = listed(solver.name for solver in cross.solvers if solver.decides_states)
    apart = [solver.name for solver in cross.solvers if not solver.decides_states]
    return (
        f"{cross.states:,} states, {count(cross.disagreements, 'disagreement')} "
        f"in {count(ran, 'check')}. Solved by {deciders}."
    ) + "".join(
        f" The {name} solver gives prices only, which do not decide single coins here."
        for name in apart
    )


def stakes_by_result(bands: list[Band], record: Rules) -> dict[str, list[int]]:
    names = {("win", "loss"): "X wins", ("loss", "win"): "O wins", ("draw", "draw"): "a draw"}
    otherwise = "up to the ties" if record.ties_unknown else "up to chance"
    by_name: dict[str, list[int]] = {}
    for band in bands:
        name = names.get((band.x, band.o), otherwise)
        by_name.setdefault(name, []).extend(range(band.first, band.last + 1))
    return by_name


def _bands(bands: list[Band], record: Rules) -> str:
    by_name = stakes_by_result(bands, record)
    parts = [f"{name} at {stakes(numbers)}" for name, numbers in by_name.items()]
    drawn = len(by_name.get("a draw", ()))
    width = f" The draw band is {count(drawn, 'stake')}, {drawn / (record.pot + 1):.1%}."
    sentence = "; ".join(parts)
    return f"{sentence[0].upper()}{sentence[1:]}.{width * bool(drawn)}"


def _coverage(report: Report, engine: EngineResult) -> str:
    plan = report.plan
    limits = [
        *([f"scope {report.scope}"] if report.scope != "all" else []),
        *([f"limit {plan.limit:,}"] if plan.limit else []),
        *([f"from stake {plan.stake}"] if _one_stake(report) else []),
        *([f"token with {plan.token}"] if _one_holder(report) else []),
        *([f"seat {plan.seats[0]} only"] if len(plan.seats) == 1 else []),
        *([f"each asked {plan.repeat} times"] if plan.repeat > 1 else []),
    ]
    if engine.boards is not None:
        return f"{claims_covered(report, engine)}{''.join(f', {limit}' for limit in limits)}."
    if engine.shows_dice:
        answers = f"{engine.decisions:,} mixes and squares: all that its own games can come to"
        return f"{', '.join([answers, *limits[1:]])}."
    claims = [f"{op}s" for op in engine.ops if op != "play"]
    also = f", and its claimed {listed(claims)}" if claims else ""
    return f"{decisions_covered(engine, *limits)}{also}."


def decisions_covered(engine: EngineResult, *limits: str) -> str:
    judged = engine.decisions - engine.not_judged
    share = ", ".join([percent(judged, engine.possible), *limits])
    return f"{judged:,} of {engine.possible:,} decisions ({share})"


def claims_covered(report: Report, engine: EngineResult) -> str:
    boards, every = engine.boards or 0, report.cross_check.boards
    claims = count(engine.claims or 0, "claim")
    return f"{claims} on {boards:,} of {every:,} boards ({percent(boards, every)})"


def _one_stake(report: Report) -> bool:
    """Whether the run speaks of the games from one stake alone."""
    covered = report.coverage
    return bool(covered and covered.follows_games and covered.stake is not None)


def _one_holder(report: Report) -> bool:
    return bool(report.coverage and report.coverage.follows_games and report.coverage.token)


def covers_every_start(report: Report, engine: EngineResult) -> bool:
    return engine.opening_complete and not (_one_stake(report) or _one_holder(report))


def opening(report: Report, engine: EngineResult) -> str:
    if beaten := by_seat(engine.opening):
        is_all = engine.opening_complete or _one_stake(report)
        perhaps = "" if is_all else " There may be more such stakes."
        return f"From the empty board it can be beaten {beaten}.{perhaps}"
    if not engine.opening_complete:
        return "What was judged shows no way to beat it from the empty board. There may be one."
    plan = report.plan
    where = f" as {plan.seats[0]}" if len(plan.seats) == 1 else ""
    if _one_holder(report):
        where += f" with the token held by {plan.token}"
    return f"It cannot be beaten from the empty board{where}."


def notes(report: Report) -> list[tuple[str, str]]:
    """Patterns, and the limits of what the run shows."""
    engine = report.engine
    lines: list[str] = []
    if report.rules.ties_unknown:
        lines.append("The tie rule is unknown, so the boundary was not checked.")
        lines[-1] += " For a coin toss use --ties toss, and if ties are bid again --ties rebid."
        if engine and engine.decisions:
            undecided = count(engine.not_judged, "decision")
            lines[-1] += " A bid that is listed as safe holds however ties go."
            lines[-1] += f" Not judged, as their safety depends on the tie rule: {undecided}."
    if engine and report.plan.scores_decide:
        lines.append("Only the scores decide this gate. The findings show what could be mended.")
    elif engine and not set(report.plan.fail_on) >= set(engine.counts):
        lines.append(f"The kinds that fail this gate: {', '.join(report.plan.fail_on)}.")
    plays = engine and "play" in engine.ops
    if plays and report.rules.rebids:
        lines.append(
            "An engine that always repeats its bid after a tie can be tied for ever, which is a "
            "draw. That is not judged: to win, it must vary its bid among the safe ones."
        )
    if engine and plays and report.rules.both_pay and engine.at_stake is not None:
        rest = engine.decisions - engine.at_stake
        lines.append(
            f"In {count(engine.at_stake, 'decision')} there was a sure win or draw to lose. The "
            f"other {rest:,} were checked for legality alone."
        )
        if beaten := by_seat(engine.loses_from):
            lines.append(f"An opponent who knows its bids wins outright against it {beaten}.")
    if engine and engine.shows_dice:
        if chooser(report.rules, "X"):
            lines.append("An engine that shows its dice always spends the token on a tie.")
    elif chance := report.cross_check.needs_chance:
        lines.append(
            f"In {count(chance, 'state')} the seats' guarantees do not meet, so best play there "
            "needs chance. Each seat is judged by its own guarantee."
        )
    if engine and not engine.repeatable and report.plan.compare != "counts":
        lines.append(
            "The engine is not repeatable: a sample that was asked again with the same seed got "
            "other answers. Another run may find other faults."
        )
    if engine and report.baseline and report.baseline.updated and not report.plan.scores_decide:
        later = (
            "fails only on many more" if report.baseline.unit else "will not fail on these again"
        )
        if grave := [count(n, *KIND[k]) for k in FORFEITING[::-1] if (n := engine.counts[k])]:
            lines.append(
                f"Warning: the baseline now accepts {listed(grave)}. In a real game such a "
                f"decision forfeits, and the gate {later}."
            )
    if engine and engine.late_faults:
        lines.append(
            f"{count(engine.late_faults, 'more fault')} came up when the findings were "
            "asked again and their games played out. Those are not in the counts."
        )
    if engine and engine.restarts:
        lines.append(f"The engine failed and was restarted {count(engine.restarts, 'time')}.")
    lines += [backed_up(name, copy) for name, copy in report.backups.items()]
    found = [("Pattern", pattern.text) for pattern in engine.patterns] if engine else []
    hidden = report.baseline and not report.baseline.refused and report.baseline.known
    return ([] if hidden else found) + [("Note", line) for line in lines]


def disagreement(example: Disagreement) -> str:
    where = "" if example.stake is None else f" at stake {example.stake} (O has {example.o_coins})"
    odd = f" The odd one out is {example.odd_one_out}." if example.odd_one_out else ""
    return f"{example.check}: {example.about}{where}{token_with(example.token)}.{odd}"
