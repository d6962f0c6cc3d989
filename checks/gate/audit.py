"""An audit from its settings to its written reports."""

import time

from ..cross.apart import solving_apart
from ..report.outputs import check_outputs, write_outputs
from ..report.record import INTERRUPTED, Fault, Plan, Report, RulesRecord
from ..settings.model import Settings, checked


def blank_report(settings: Settings) -> Report:
    """It is incomplete until something says otherwise."""
    plan = Plan(
        list(settings.seats),
        settings.stake,
        settings.token,
        settings.repeat,
        settings.seed,
        list(settings.fail_on),
    )
    return Report(scope=settings.scope, rules=RulesRecord.of(settings.rules), plan=plan)


def run_audit(settings: Settings, *, show_progress: bool = False) -> Report:
    started = time.perf_counter()
    settings = checked(settings)
    check_outputs(settings)
    report, rules = blank_report(settings), settings.rules
    try:
        # The imports wait until the other two solvers are on their way.
        with solving_apart(rules) as others:
            if settings.has_engine:
                from .pipeline import audit_engine

                audit_engine(report, settings, others, show_progress)
            else:
                from ..cross.run import cross_check, search

                report.cross_check, _ = cross_check(rules, search(rules), others)
                report.status = "pass"
    except KeyboardInterrupt:
        report.status, report.fault = "incomplete", Fault(INTERRUPTED)
    finish(report, settings, started)
    return report


def finish(report: Report, settings: Settings, started: float) -> None:
    if report.cross_check.disagreements:
        report.status = "solvers_disagree"
    report.seconds = round(time.perf_counter() - started, 2)
    write_outputs(report, settings)
