"""The first stage of an audit: start the solvers, greet the engine, and refuse what is unusable."""

from __future__ import annotations

import time
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..model.errors import OtherRules
from ..model.record import Failure, noting_failure
from ..model.signals import require_posix
from ..settings.host import Host
from ..settings.model import Settings, check_state, checked, parse
from ..settings.rules import as_options
from ..truth.processes import Solving

if TYPE_CHECKING:
    from ..baselines.baseline import Baseline
    from ..sources.source import Source


@dataclass
class Job:
    """What is to be audited, and against what."""

    settings: Settings
    start: Path
    solving: Solving
    source: Source | None = None  # None if no engine is named, or if it failed to greet
    baseline: Baseline[Any] | None = None
    failure: Failure | None = None
    declared: list[str] = field(default_factory=list[str])  # rules that came from the engine
    started: float = field(default_factory=time.perf_counter)


def greet(values: Mapping[str, object], host: Host, stack: ExitStack) -> Job:
    """Closing the stack ends every process. If the engine declares rules, those are taken."""
    require_posix()
    first_try = stack.enter_context(ExitStack())
    try:
        return _job(values, host, first_try)
    except OtherRules as other:
        first_try.close()
        declared = other.adopted(values, as_options(parse(values).rules))
    job = _job({**values, **declared}, host, stack)
    job.declared = [name for name in declared if values.get(name) is None]
    return job


def _job(values: Mapping[str, object], host: Host, stack: ExitStack) -> Job:
    settings = checked(parse(values))
    job = Job(settings, host.start, stack.enter_context(Solving(settings.rules)))
    if not settings.has_engine:
        return job
    with noting_failure(job):
        from ..sources.registry import open_source

        source = open_source(settings, host, stack, scope_is_chosen=bool(values.get("scope")))
        source.check()
        check_state(source.settings)
        if settings.baseline:
            from ..baselines.registry import open_baseline

            job.baseline = open_baseline(settings.baseline, host.start, source)
        job.settings, job.source = source.settings, source
    return job
