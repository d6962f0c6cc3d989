"""The one verdict. It follows from the record alone, and every format and exit code shows it."""

from collections.abc import Iterator

from ..model.record import Report, Status
from ..model.terms import CLAIM_OPS, COMMON_KINDS
from ..model.text import listed
from . import overview
from .subjects import Subject, subject_of
from .words import not_judged


def verdict_of(report: Report) -> tuple[Status, str]:
    cross, subject, baseline = report.cross_check, subject_of(report), report.baseline
    if cross.crashes:
        why = (f"The {name} solver could not run: {error}." for name, error in cross.crashes)
        return "solvers_disagree", f"{' '.join(why)} So no engine is judged."
    if cross.disagreements:
        odd = f" The odd one out is {listed(cross.suspects)}." if cross.suspects else ""
        blame = f"The fault is bidcheck's.{odd}"
        return "solvers_disagree", f"The solvers disagree, so no engine is judged. {blame}"
    if report.fault or not cross.checks or (report.plan.engine and not subject):
        return "incomplete", _unfinished(report, subject)
    if subject is None:
        return "pass", f"The solvers agree on all {cross.states:,} states. No engine was judged."

    engine, limits = subject.engine, "".join(f" {limit}" for limit in _limits(report, subject))
    if baseline and baseline.refused:
        return "refused", baseline.verdict + limits
    if baseline and report.plan.scores_decide:  # no share is given: scores cover whole games
        status = "fail" if baseline.fails and not baseline.updated else "pass"
        return status, f"{baseline.verdict} {not_judged(engine.left_out)}".rstrip()
    if baseline and baseline.updated:
        accepted = subject.faults() if engine.groups else "no fault where it was judged"
        return "pass", f"The baseline is updated: {engine.name} has {accepted}.{limits}"
    if baseline:
        return "fail" if baseline.fails else "pass", baseline.verdict + limits
    if not engine.groups:
        return "pass", f"{engine.name} {subject.faultless()}.{limits}"
    found = f"{engine.name} has {subject.faults()}."
    if report.plan.fails_on_any(engine.groups):
        return "fail", found + limits
    return "pass", f"{found} None is of a kind that fails this gate.{limits}"


def _unfinished(report: Report, subject: Subject | None) -> str:
    engine, name = report.engine, overview.name(report)
    if not name:
        return "The cross-check did not finish, so there is no verdict. No engine was judged."
    so_far = f" Found so far: {subject.faults()}." if subject and subject.engine.groups else ""
    if engine and engine.restarts and engine.share_judged == 1:
        return f"{name} died, hung or broke the protocol, so it cannot pass.{so_far}"
    return f"The audit of {name} did not finish, so there is no verdict.{so_far}"


def _limits(report: Report, subject: Subject) -> Iterator[str]:
    """What the verdict does not cover."""
    engine, baseline, fail_on = subject.engine, report.baseline, set(report.plan.fail_on)
    if baseline and baseline.warning and (baseline.updated or not baseline.fails):
        yield baseline.warning
    yield from subject.limits()
    if unjudged := not_judged(engine.left_out):
        yield unjudged
    if engine.loose_claims:
        yield (
            f"The tie rule decides {engine.loose_claims:,} of its outcomes. Those passed "
            "because they are right for some way that the ties could go."
        )
    if not engine.repeatable and not baseline:
        yield "It is not repeatable, so another run may differ."
    for op in CLAIM_OPS:
        is_named = f"wrong_{op}" in fail_on and not fail_on >= set(COMMON_KINDS)
        if (is_named or (baseline and op in baseline.ops)) and op not in engine.ops:
            yield f"No {op} claim was checked, since it has no `{op}`."
