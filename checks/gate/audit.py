"""An audit from end to end. The command, the library and pytest all call these stages.

    greet -> solve -> collect -> conclude (follow up, prove, compare) -> write

Nothing here imports numpy at the top, so that the solvers' processes are on their way first.
"""

from __future__ import annotations

import time
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ..model.progress import Watcher
from ..model.record import BaselineResult, CrossCheck, Failure, Report, noting_failure
from ..model.version import __version__
from ..report.verdict import verdict_of
from ..settings.host import WHOLE, Host, Shard
from .job import Job, greet
from .outputs import Outputs, withdraw_earlier_reports
from .replay_command import command_for

if TYPE_CHECKING:
    from ..judge.log import Log
    from ..sources.source import Proof
    from ..truth.game import SolvedGame

MOST_RESTARTS = 2  # in a whole audit. They only serve to gather more findings.


@dataclass
class Solved:
    cross_check: CrossCheck = field(default_factory=CrossCheck)
    game: SolvedGame | None = None  # None unless the solvers agree
    timings: dict[str, float] = field(default_factory=dict[str, float])
    failure: Failure | None = None


def run_audit(values: Mapping[str, object], watcher: Watcher, *, keep: bool = True) -> Report:
    """From the settings, as they were typed or stored, to the written reports."""
    host = Host(Path.cwd(), watcher, MOST_RESTARTS)
    withdraw_earlier_reports(values, host.start)
    outputs = Outputs(values, host.start, keep=keep)
    with ExitStack() as stack:
        job = greet(values, host, stack)
        solved = solve(job)
        log = collect(job, solved)
        report = conclude(job, solved, log)
        outputs.write(report, solved.timings)
    return report


def solve(job: Job) -> Solved:
    """Wait for the three solvers, and cross-check them."""
    solved = Solved(failure=job.failure)
    if not (job.failure and job.failure.is_interrupt):
        with noting_failure(solved), job.solving:
            from ..cross.run import cross_check

            solved.cross_check, solved.game = cross_check(job.solving, solved.timings)
    return solved


def collect(job: Job, solved: Solved, shard: Shard = WHOLE) -> Log | None:
    """Ask the source, and grade its answers. None if there is no source, or no truth."""
    if not (job.source and solved.game):
        return None
    log = job.source.new_log(solved.game)
    with noting_failure(log):
        job.source.collect(log, shard)
    return log


def conclude(job: Job, solved: Solved, log: Log | None) -> Report:
    settings, source = job.settings, job.source
    report = Report(
        version=__version__,
        scope=settings.scope,
        rules=settings.rules,
        plan=replace(settings.plan, declared=job.declared),
        coverage=source and source.coverage,
        cross_check=solved.cross_check,
        fault=solved.failure,
    )
    if source and log:
        with noting_failure(log):
            source.follow_up(log)
            proof = source.prove(log, job.baseline and job.baseline.known(log))
            report.engine, report.findings, report.fault = proof.engine, proof.findings, log.failure
            report.baseline = compare(job, report, proof)
        report.fault = log.failure
    for finding in report.findings:
        finding.replay = command_for(finding, settings, job.start, bool(log and log.repeatable))
    report.status, report.verdict = verdict_of(report)
    report.seconds = round(time.perf_counter() - job.started, 2)
    return report


def compare(job: Job, report: Report, proof: Proof) -> BaselineResult | None:
    """Only a run that is complete, and can be compared, updates the baseline."""
    if not job.baseline:
        return None
    result = job.baseline.compare(report, proof)
    if result and job.settings.update_baseline and not (report.fault or result.refused):
        job.baseline.update(proof)
        result.updated = True
    return result
