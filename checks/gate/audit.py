"""An audit from end to end. The command, the library and pytest all call these stages:

    greet -> solve -> collect -> conclude (follow up, prove, compare) -> publish

What needs numpy is imported late, so that the solvers' processes are on their way first.
"""

from __future__ import annotations

import time
from collections.abc import Mapping
from contextlib import ExitStack
from copy import copy
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from ..ask.replay_command import add_replay_commands
from ..model.errors import OtherRules
from ..model.failure import INTERRUPTED, Failure, noting_failure
from ..model.record import Report
from ..model.version import __version__
from ..report.verdict import verdict_of
from ..settings.caller import Caller, Shard
from ..settings.model import Settings, checked
from ..settings.parsing import parse
from ..truth.processes import SolverProcesses
from .outputs import Outputs
from .withdraw import withdraw_reports

if TYPE_CHECKING:
    from ..baselines.baseline import Baseline
    from ..cross.run import CrossChecker
    from ..judge.log import Log
    from ..proof.opening import Openings
    from ..sources.source import Source

# How long to wait for the solvers after Ctrl-C. Findings are reported only if they all agree.
SECONDS_FOR_SOLVERS = 3


@dataclass
class Job:
    """What is to be audited, and against what."""

    settings: Settings
    caller: Caller
    solvers: SolverProcesses
    source: Source | None = None  # None if no engine is named, or if it failed to greet
    baseline: Baseline[Any] | None = None
    # What cut the run short. If there is a log, the report gives the log's failure instead.
    failure: Failure | None = None
    declared: list[str] = field(default_factory=list[str])  # the rules that came from the engine
    started: float = field(default_factory=time.perf_counter)


def run_audit(values: Mapping[str, object], caller: Caller) -> Report:
    """From the settings, as they were typed or stored, to the written reports."""
    withdraw_reports(values, caller.start)
    outputs = Outputs(checked(parse(values)), caller)
    with ExitStack() as stack:
        job = greet(values, caller, stack)
        checker = solve(job)
        log = collect(job, checker, Shard())
        report = conclude(job, checker, log)
        publish(report, outputs, stack)
    if report.interrupted and caller.raises_interrupts:
        raise KeyboardInterrupt
    return report


def greet(values: Mapping[str, object], caller: Caller, stack: ExitStack) -> Job:
    """Start the solvers and the engine, and refuse what cannot be used. The stack ends them."""
    settings, processes = checked(parse(values)), stack.enter_context(ExitStack())
    job = Job(settings, caller, processes.enter_context(SolverProcesses(settings.rules)))
    if not settings.has_engine:
        return job
    try:
        with noting_failure(job):
            from ..sources.registry import check_options, open_source

            source = open_source(settings, caller, processes, bool(values.get("scope")))
            check_options(source)
            job.settings, job.source = source.settings, source
            if settings.baseline:
                from ..baselines.registry import open_baseline

                job.baseline = open_baseline(settings.baseline, caller.start, source)
    except OtherRules as other:  # start again, under the rules that the engine declares
        processes.close()
        declared = other.adopted(values)
        job = greet({**values, **declared}, caller, stack)
        job.declared = [name for name in declared if values.get(name) is None]
    return job


def solve(job: Job) -> CrossChecker | None:
    """Run the brute solver. The other two may still be at work. None if the run is interrupted."""
    if job.failure != INTERRUPTED:
        with noting_failure(job):
            from ..cross.run import CrossChecker

            return CrossChecker(job.solvers)
    return None


def collect(job: Job, checker: CrossChecker | None, shard: Shard) -> Log | None:
    """The source's answers, graded. None if there is no source, or no truth to grade by."""
    if not (job.source and checker and checker.game):
        return None
    from ..judge.log import Log

    source, log = job.source, Log(checker.game, job.source.coverage, job.settings.fail_on)
    checker.check_meanwhile(on_failure=source.cancel)
    with noting_failure(log):
        # Grading a price needs the other solvers. Wait here: Ctrl-C cannot wake a grading thread.
        if "price" in source.ops:
            checker.cross_check()
        try:
            source.collect(log, shard)
        except Exception:
            if checker.cross_check().passed:  # else a wrong solver may be the cause: report that
                raise
    return log


def conclude(job: Job, checker: CrossChecker | None, log: Log | None) -> Report:
    """Ask a sample again, mark known faults, prove the findings, compare, and give the verdict."""
    settings, source, baseline = job.settings, job.source, job.baseline
    report = Report(
        scope=settings.scope,
        rules=settings.rules,
        plan=settings.plan(job.declared),
        coverage=source and source.coverage,
        version=__version__,
    )
    if log and log.failure == INTERRUPTED:
        job.failure = log.failure
    if checker and (job.failure != INTERRUPTED or checker.finished.wait(SECONDS_FOR_SOLVERS)):
        with noting_failure(job):
            report.cross_check = checker.cross_check()
    if not report.cross_check.passed:  # the grades cannot be trusted
        log = None
    if source and log:
        with noting_failure(log):
            source.follow_up(log)
        with noting_failure(log):
            _prove_and_compare(source, baseline, log, report)
        if log.failure == INTERRUPTED and not report.engine:  # once more, to keep what was found
            source.cancel()
            with noting_failure(log):
                _prove_and_compare(source, baseline, log, report)
    report.fault = copy(log.failure if log else job.failure)  # INTERRUPTED is shared between runs
    if job.caller.code is None:  # no command can reach an engine in this process
        add_replay_commands(report, settings, job.caller.start, bool(log and log.repeatable))
    report.status, report.verdict = verdict_of(report)
    report.seconds = round(time.perf_counter() - job.started, 2)
    return report


def _prove_and_compare(
    source: Source, baseline: Baseline[Any] | None, log: Log, report: Report
) -> None:
    from ..baselines.late_faults import could_change_the_verdict

    def prove() -> Openings:
        if baseline:
            baseline.mark(log)
        return source.prove(log, report)

    # The run after an update finds every fault known, and so proves other ones. Ask its extra
    # questions now, so that the update accepts their faults too.
    may_update = source.settings.update_baseline and not log.failure
    if baseline and may_update and log.kinds() and baseline.mark_as_after_an_update(log):
        source.prove(log, replace(report, findings=[]))
    openings = prove()
    while not log.failure and source.log_late_faults(log, could_change_the_verdict(log, baseline)):
        openings = prove()
    if source.settings.measures_strength and report.engine and not log.failure:
        source.measure_strength(log, report, bool(baseline and baseline.needs_a_sample))
    if baseline and report.engine:
        report.baseline = result = baseline.compare(report, log, openings)
        if result and source.settings.update_baseline and not (log.failure or result.refused):
            baseline.update(log, openings)
            result.updated = True


def publish(report: Report, outputs: Outputs, stack: ExitStack) -> None:
    """Write the reports, and end the processes. After an interrupt they are written again."""
    try:
        outputs.write(report)
        stack.close()
    except KeyboardInterrupt:
        report.fault = copy(INTERRUPTED)
        report.status, report.verdict = verdict_of(report)
        outputs.write(report)
