"""An audit's stages. The command runs them in order, and pytest runs `examine` in its workers.

Each stage imports its work late, so that the solvers' processes are on their way first.
"""

import time
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from ..model.errors import EngineFailure, OtherRules, Refusal
from ..model.progress import Watcher, to_stderr
from ..model.record import INTERRUPTED, CrossCheck, Failure, Plan, Report
from ..model.signals import require_posix
from ..model.text import one_line
from ..model.version import __version__
from ..report.verdict import verdict_of
from ..settings.model import Settings, check_scope, check_state, checked, parse
from ..settings.rules import as_options
from ..truth.processes import Solving
from .outputs import Outputs, withdraw_earlier_reports

if TYPE_CHECKING:
    from ..engines.pool import Pool
    from ..judge.store import Entry
    from ..truth.game import SolvedGame
    from .baseline import Baseline
    from .counts import Counts
    from .examination import Examination
    from .table import Table

MOST_RESTARTS = 2  # in a whole audit. They only serve to gather more findings.


def run_audit(
    values: Mapping[str, object], *, show_progress: bool = False, keep: bool = True
) -> "Audit":
    """From the settings, as they were typed or stored, to the written reports."""
    withdraw_earlier_reports(values, Path.cwd())
    watcher = Watcher(bar=True, notify=to_stderr) if show_progress else Watcher()
    with Audit(values, Path.cwd(), watcher, keep=keep) as audit:
        audit.outputs.check()
        with audit.noting_failure():
            audit.prepare(audit.settings.jobs, MOST_RESTARTS)
            audit.examine()
        audit.conclude()
    return audit


class Audit:
    def __init__(
        self,
        values: Mapping[str, object],
        start: Path,
        watcher: Watcher,
        *,
        keep: bool = True,
        shards: int = 1,
    ) -> None:
        """Every path among the values is from `start`."""
        require_posix()
        self._started, self._start = time.perf_counter(), start
        self._watcher, self._shards = watcher, shards
        self._timings: dict[str, float] = {}
        self._stack = ExitStack()
        self._solving: Solving | None = None
        self._game: SolvedGame | None = None
        self._baseline: Baseline | None = None
        self._counts: Counts | None = None
        self._table: Table | None = None
        self.pool: Pool | None = None
        self._values = dict(values)
        self.settings = checked(parse(values))
        self.outputs = Outputs(self.settings, start, keep=keep)
        self.report = _blank_report(self.settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def prepare(self, jobs: int | None, restarts: int, python_path: Sequence[str] = ()) -> None:
        """Stage 1: greet the engine, take its rules, and refuse what cannot be used."""
        self._solving = self._stack.enter_context(Solving(self.settings.rules))
        if self.settings.is_table:
            from .table import Table

            check_scope(self.settings, stateful=False, plays=False)
            self._table = Table(self.settings, self._start)
        if self._table or not self.settings.has_engine:
            return
        try:
            self._greet(jobs, restarts, python_path)
        except OtherRules as other:
            declared = other.adopted(self._values, as_options(self.settings.rules))
            taken = [name for name in declared if self._values.get(name) is None]
            self._stack.close()
            self._values |= declared
            self.settings = checked(parse(self._values))
            self.report = _blank_report(self.settings, taken)
            self.prepare(jobs, restarts, python_path)
            return
        except Refusal:
            if not self.pool:  # a wrong call comes before a missing engine
                check_state(self.settings)
            raise
        from .baseline import Baseline
        from .counts import Counts

        stateful = bool(self.pool and self.pool.first.stateful)
        if stateful and self._values.get("scope") is None:
            self.settings = checked(parse(self._values | {"scope": "live"}))
            self.report.scope = "live"
        check_scope(
            self.settings, stateful=stateful, plays=not self.pool or "play" in self.pool.first.ops
        )
        check_state(self.settings)
        if self.settings.compare == "counts":
            self._counts = Counts.of(self.settings, self._start)
        else:
            self._baseline = Baseline.of(self.settings, self._start)

    def _greet(self, jobs: int | None, restarts: int, python_path: Sequence[str]) -> None:
        from ..engines.engine import Engine
        from ..engines.pool import Pool
        from ..engines.source import source_of

        settings = self.settings
        source = source_of(settings, self._start, python_path)
        make = partial(Engine, source, settings.rules, settings.seed, settings.timeout)
        self.pool = Pool(make, 1 if settings.scope == "live" else jobs, restarts)
        self._stack.callback(self.pool.close)
        if settings.cmd:  # the hosts do flush
            self.pool.first.notify = self._watcher.notify
        self.pool.launch()
        self.pool.first.start()

    def solve(self) -> CrossCheck:
        """Stage 2: solve and cross-check, unless that is done."""
        if not self.report.cross_check.checks:
            from ..cross.run import cross_check

            solving, self._solving = self._solving or Solving(self.settings.rules), None
            with solving:
                self.report.cross_check, self._game = cross_check(solving, self._timings)
        return self.report.cross_check

    @cached_property
    def examination(self) -> "Examination | None":
        """None if there is no engine to judge, or no truth to judge it by."""
        self.solve()
        if not (self._game and self.pool and self.pool.first.ops):
            return None
        from .examination import Examination
        from .live import LiveExamination

        kind = LiveExamination if self.settings.scope == "live" else Examination
        examination = kind(
            self._game, self.settings, self.pool, self._baseline, self._watcher, self._shards
        )
        self._stack.callback(examination.store.close)
        return examination

    def examine(
        self, shard: int | None = None, deliver: "Callable[[Entry], None] | None" = None
    ) -> None:
        """Stage 3: ask and judge, on all boards or on one shard of them."""
        if examination := self.examination:
            examination.run(shard, deliver or examination.store.put)

    def conclude(self) -> Report:
        """Stage 4: ask again, prove the findings, give the verdict and write the reports."""
        report = self.report
        with self.noting_failure():
            if (self._game or not report.interrupted) and self.examination:
                from .conclusion import conclude

                conclude(report, self.examination, self._counts)
            if self._table and self._game and not report.fault:
                self._table.judge(report, self._game, self._watcher.bar)
        if report.findings and report.engine:
            from .replay import command_for

            for finding in report.findings:
                finding.replay = command_for(
                    finding, self.settings, self._start, report.engine.repeatable
                )
        report.status, report.verdict = verdict_of(report)
        report.seconds = round(time.perf_counter() - self._started, 2)
        self.outputs.write(report, self._timings)
        return report

    @contextmanager
    def noting_failure(self) -> Generator[None]:
        """What cuts a stage short goes into the report, and the audit goes on to its verdict."""
        try:
            yield
        except KeyboardInterrupt:
            self.report.fault = Failure(INTERRUPTED)
        except EngineFailure as failure:
            self.report.fault = self.report.fault or Failure.of(failure)


def _blank_report(settings: Settings, declared: Sequence[str] = ()) -> Report:
    plan = Plan(
        seats=list(settings.seats),
        stake=settings.stake,
        token=settings.token,
        repeat=settings.repeat,
        seed=settings.seed,
        fail_on=list(settings.fail_on),
        fail_on_fixed=settings.fail_on_fixed,
        compare=settings.compare,
        engine=one_line(settings.engine or settings.cmd or "") or None,
        declared=list(declared),
        limit=settings.limit,
    )
    return Report(scope=settings.scope, rules=settings.rules, plan=plan, version=__version__)
