"""The one verdict. It follows from the record alone, and every format and exit code shows it."""

from typing import NamedTuple

from ..model.record import BaselineResult, EngineResult, Report, Status
from ..model.terms import KINDS, Op
from ..model.text import count, listed
from .words import KIND, claims_covered, percent


class Verdict(NamedTuple):
    status: Status
    sentence: str


def verdict_of(report: Report) -> Verdict:
    cross, engine, baseline = report.cross_check, report.engine, report.baseline
    if cross.disagreements:
        odd = f" The odd one out is {listed(cross.suspects)}." if cross.suspects else ""
        blame = f"The fault is bidcheck's.{odd}"
        return Verdict("solvers_disagree", f"The solvers disagree, so no engine is judged. {blame}")
    if report.fault or not cross.checks or (report.plan.engine and not engine):
        return Verdict("incomplete", _unfinished(report))
    if engine is None:
        agreed = f"The solvers agree on all {cross.states:,} states."
        return Verdict("pass", f"{agreed} No engine was judged.")

    limits = _limits(report, engine)
    if baseline and baseline.refused:
        reason = "it is not repeatable, so its baseline is refused"
        return Verdict("refused", f"{engine.name} did not pass the gate: {reason}.{limits}")
    if baseline and baseline.updated:
        accepted = _found(engine) if engine.groups else "no fault"
        return Verdict("pass", f"The baseline is updated: {engine.name} has {accepted}.{limits}")
    status: Status = "fail" if _fails(report, engine) else "pass"
    if baseline:
        return Verdict(status, _against_baseline(report, engine, baseline, status) + limits)
    if engine.groups:
        excused = " None is of a kind that fails this gate." * (status == "pass")
        return Verdict(status, f"{engine.name} has {_found(engine)}.{excused}{limits}")
    if engine.share_judged < 1 or engine.games is not None or engine.boards is not None:
        return Verdict(status, f"{engine.name} was right wherever it was judged.{limits}")
    whole = f"{engine.name} made no mistake in {count(engine.decisions, 'decision')}."
    return Verdict(status, whole + limits)


def _fails(report: Report, engine: EngineResult) -> bool:
    plan, baseline = report.plan, report.baseline
    if any(plan.fails_on(group.kind, group.baseline) for group in engine.groups):
        return True
    if baseline is None:
        return False
    # Faults that do not fail by themselves do once they cost a game that they did not.
    costly = {seat for by in (baseline.new_opening, baseline.gets_less) for seat in by if by[seat]}
    return _is_stale(report, baseline) or any(
        group.op == "play" and group.kind in plan.fail_on and group.seat in costly
        for group in engine.groups
    )


def _is_stale(report: Report, baseline: BaselineResult) -> bool:
    has_fixes = baseline.fixed > 0 or any(baseline.fixed_opening.values())
    return report.plan.fail_on_fixed and has_fixes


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


def _against_baseline(
    report: Report, engine: EngineResult, baseline: BaselineResult, status: Status
) -> str:
    if baseline.unit:
        rises = [f"{c.kind} as {c.seat}" for c in baseline.changes if c.now >= c.fails_from]
        excused = " None of that is of a kind that fails this gate." * (status == "pass")
        stale = " It errs less often now: run with --update-baseline." * _is_stale(report, baseline)
        if rises:
            return f"{engine.name} errs more often than its baseline: {listed(rises)}.{excused}"
        return f"{engine.name} errs no more often than its baseline, within sampling error.{stale}"
    opened, less = (sum(map(len, by.values())) for by in (baseline.new_opening, baseline.gets_less))
    changes = [
        *([f"has {count(baseline.new, 'new finding')}"] if baseline.new else []),
        *([f"does worse in {count(baseline.worse, 'known finding')}"] if baseline.worse else []),
        *([f"can be beaten at {count(opened, 'more stake')}"] if opened else []),
        *([f"gets less from {count(less, 'start')}"] if less > opened else []),
    ]
    sentences = [f"{engine.name} has nothing new or worse than its baseline."]
    if changes:
        sentences = [f"Against its baseline, {engine.name} {listed(changes)}."]
        sentences += ["None of that is of a kind that fails this gate."] * (status == "pass")
    if baseline.uncovered:
        faults = count(baseline.uncovered, "fault")
        sentences.append(f"Apart from that, it has {faults} where the baseline's games never came.")
    if _is_stale(report, baseline):
        sentences.append("The baseline holds what is now fixed: run with --update-baseline.")
    return " ".join(sentences)


def _limits(report: Report, engine: EngineResult) -> str:
    """What the verdict does not cover."""
    sentences: list[str] = []
    if engine.games is not None:
        sentences.append(f"That is a sample of {count(engine.games, 'live game')}.")
    if engine.boards is not None:
        sentences.append(f"Judged: {claims_covered(report, engine)}.")
    elif engine.share_judged < 1:
        judged = engine.decisions - engine.not_judged
        share = percent(judged, engine.possible)
        sentences.append(f"Judged: {judged:,} of {engine.possible:,} decisions ({share}).")
    if engine.not_judged:
        share = percent(engine.not_judged, engine.decisions)
        sentences.append(
            f"Of those asked, {share} depend on the tie rule: name it with --ties (toss and rebid "
            "are among the choices) to judge them all."
        )
    if report.rules.both_pay and engine.decisions and engine.at_stake is not None:
        sentences.append(f"Only {engine.at_stake:,} had a sure result to lose.")
    if not engine.repeatable and not report.baseline:
        sentences.append("It is not repeatable, so another run may differ.")
    fail_on, held = report.plan.fail_on, report.baseline.ops if report.baseline else []
    claims: tuple[Op, ...] = ("price", "outcome")
    for op in claims:
        expected = op in held or (f"wrong_{op}" in fail_on and set(fail_on) != set(KINDS))
        if expected and op not in engine.ops:
            sentences.append(f"No {op} claim was checked, since it has no `{op}`.")
    return "".join(f" {sentence}" for sentence in sentences)
