"""The one verdict. It follows from the record alone, and every format and exit code shows it."""

from ..model.record import EngineResult, Report, Status
from ..model.terms import CLAIM_OPS, COMMON_KINDS
from ..model.text import count, listed
from .strength_words import starts
from .words import KIND, claims_covered, decisions_covered, not_judged, percent


def verdict_of(report: Report) -> tuple[Status, str]:
    cross, engine, baseline = report.cross_check, report.engine, report.baseline
    if cross.crashes:
        why = (f"The {name} solver could not run: {error}." for name, error in cross.crashes)
        return "solvers_disagree", f"{' '.join(why)} So no engine is judged."
    if cross.disagreements:
        odd = f" The odd one out is {listed(cross.suspects)}." if cross.suspects else ""
        blame = f"The fault is bidcheck's.{odd}"
        return "solvers_disagree", f"The solvers disagree, so no engine is judged. {blame}"
    if report.fault or not cross.checks or (report.plan.engine and not engine):
        return "incomplete", _unfinished(report)
    if engine is None:
        agreed = f"The solvers agree on all {cross.states:,} states."
        return "pass", f"{agreed} No engine was judged."

    limits = _limits(report, engine)
    if baseline and baseline.refused:
        return "refused", baseline.verdict + limits
    if baseline and report.plan.scores_decide:  # no share is given: scores cover whole games
        status = "fail" if baseline.fails and not baseline.updated else "pass"
        return status, f"{baseline.verdict} {not_judged(engine.left_out)}".rstrip()
    if baseline and baseline.updated:
        accepted = _found(engine) if engine.groups else "no fault where it was judged"
        return "pass", f"The baseline is updated: {engine.name} has {accepted}.{limits}"
    if baseline:
        return "fail" if baseline.fails else "pass", baseline.verdict + limits
    status: Status = "fail" if report.plan.fails_on_any(engine.groups) else "pass"
    if engine.groups:
        excused = " None is of a kind that fails this gate." * (status == "pass")
        return status, f"{engine.name} has {_found(engine)}.{excused}{limits}"
    if engine.shows_dice:
        where = starts(report.rules, report.plan.seats, report.plan.stake, report.plan.token)
        kept = f"gives away no more than the margin of {report.plan.margin:g}"
        return status, f"{engine.name} {kept} {where}.{limits}"
    if engine.share_judged < 1 or engine.games is not None or engine.boards is not None:
        return status, f"{engine.name} was right wherever it was judged.{limits}"
    whole = f"{engine.name} made no mistake in {count(engine.decisions, 'decision')}."
    return status, whole + limits


def _unfinished(report: Report) -> str:
    engine = report.engine
    name = engine.name if engine else report.plan.engine
    if not name:
        return "The cross-check did not finish, so there is no verdict. No engine was judged."
    so_far = f" Found so far: {_found(engine)}." if engine and engine.groups else ""
    if engine and engine.restarts and engine.share_judged == 1:
        return f"{name} died, hung or broke the protocol, so it cannot pass.{so_far}"
    return f"The audit of {name} did not finish, so there is no verdict.{so_far}"


def _found(engine: EngineResult) -> str:
    return listed(count(n, *KIND[kind]) for kind, n in engine.counts.items() if n)


def _limits(report: Report, engine: EngineResult) -> str:
    """What the verdict does not cover."""
    sentences: list[str] = []
    if (
        (baseline := report.baseline)
        and baseline.warning
        and (baseline.updated or not baseline.fails)
    ):
        sentences.append(baseline.warning)
    if engine.games is not None:
        sentences.append(f"That is a sample of {count(engine.games, 'live game')}.")
    if engine.boards is not None:
        sentences.append(f"Judged: {claims_covered(report, engine)}.")
    elif engine.share_judged < 1 and not engine.shows_dice:
        sentences.append(f"Judged: {decisions_covered(engine)}.")
    if unjudged := not_judged(engine.left_out):
        sentences.append(unjudged)
    if engine.not_judged:
        share = percent(engine.not_judged, engine.decisions)
        sentences.append(
            f"Of those asked, {share} depend on the tie rule: name it with --ties (toss and rebid "
            "are among the choices) to judge them all."
        )
    if engine.loose_claims:
        sentences.append(
            f"The tie rule decides {engine.loose_claims:,} of its outcomes. Those passed "
            "because they are right for some way that the ties could go."
        )
    if engine.shows_dice and engine.strength and engine.strength.value == 0:
        sentences.append("Its starts are lost whatever it does, so any legal mix would pass.")
    if engine.decisions and engine.at_stake == 0:
        sentences.append("None had a win or a draw to lose, so any legal decision would pass.")
    elif report.rules.both_pay and engine.decisions and engine.at_stake is not None:
        sentences.append(f"Only {engine.at_stake:,} had a sure result to lose.")
    if not engine.repeatable and not report.baseline:
        sentences.append("It is not repeatable, so another run may differ.")
    fail_on, held = report.plan.fail_on, report.baseline.ops if report.baseline else []
    for op in CLAIM_OPS:
        expected = op in held or (
            f"wrong_{op}" in fail_on and not set(fail_on) >= set(COMMON_KINDS)
        )
        if expected and op not in engine.ops:
            sentences.append(f"No {op} claim was checked, since it has no `{op}`.")
    return "".join(f" {sentence}" for sentence in sentences)
