"""An audit's stages. The command runs them in order, and pytest runs `examine` in its workers.

Each stage imports its work late, so that the solvers' processes are on their way first.
"""

import time
from collections.abc import Callable, Generator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Self

from ..model.errors import EngineFailure
from ..model.record import INTERRUPTED, CrossCheck, Failure, Plan, Report
from ..settings.model import Settings, checked
from ..truth.processes import Solving
from .outputs import check_outputs, write_outputs

if TYPE_CHECKING:
    from ..engines.pool import Pool
    from ..judge.store import Entry
    from ..truth.game import SolvedGame
    from .baseline import Baseline
    from .examination import Examination

MOST_RESTARTS = 2


def run_audit(settings: Settings, *, show_progress: bool = False, keep: bool = True) -> Report:
    """`keep` says whether a report with findings is kept for `replay`, though not asked for."""
    with Audit(settings) as audit:
        check_outputs(audit.settings)
        with audit.noting_failure():
            audit.prepare(audit.settings.processes, MOST_RESTARTS)
            audit.examine(show_progress=show_progress)
        return audit.conclude(keep=keep)


class Audit:
    def __init__(self, settings: Settings) -> None:
        self._started = time.perf_counter()
        self._stack = ExitStack()
        self._solving: Solving | None = None
        self._game: SolvedGame | None = None
        self._pool: Pool | None = None
        self._baseline: Baseline | None = None
        self.settings = settings = checked(settings)
        plan = Plan(
            list(settings.seats),
            settings.stake,
            settings.token,
            settings.repeat,
            settings.seed,
            list(settings.fail_on),
        )
        self.report = Report(scope=settings.scope, rules=settings.rules, plan=plan)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def prepare(self, jobs: int, restarts: int) -> None:
        """Stage 1: refuse a baseline or an engine that cannot be used."""
        settings = self.settings
        self._solving = self._stack.enter_context(Solving(settings.rules))
        if settings.has_engine:
            from ..engines.pool import Pool
            from ..engines.source import source_of

            source = source_of(settings.engine, settings.cmd)
            self._pool = Pool(
                source, settings.rules, settings.seed, settings.timeout, jobs, restarts
            )
            self._stack.callback(self._pool.close)
            self._pool.launch()
            from .baseline import Baseline

            self._baseline = Baseline.of(settings)
            self._pool.first.start()

    def solve(self) -> CrossCheck:
        """Stage 2: solve and cross-check, unless that is done."""
        if not self.report.cross_check.checks:
            from ..cross.run import cross_check

            solving, self._solving = self._solving or Solving(self.settings.rules), None
            with solving:
                self.report.cross_check, self._game = cross_check(solving)
        return self.report.cross_check

    @cached_property
    def examination(self) -> "Examination | None":
        """None if there is no engine to judge, or no truth to judge it by."""
        self.solve()
        if not (self._game and self._pool and self._pool.first.ops):
            return None
        from .examination import Examination

        examination = Examination(self._game, self.settings, self._pool, self._baseline)
        self._stack.callback(examination.store.close)
        return examination

    def examine(
        self,
        marks: int | None = None,
        deliver: "Callable[[Entry], None] | None" = None,
        *,
        show_progress: bool = False,
    ) -> None:
        """Stage 3: ask and judge, on all boards or on those with so many marks."""
        if examination := self.examination:
            examination.run(marks, deliver or examination.store.put, show_progress)

    def conclude(self, *, keep: bool = True) -> Report:
        """Stage 4: ask again, prove the findings, give the verdict and write the reports."""
        report = self.report
        with self.noting_failure():
            if not report.interrupted or self._game:
                if self.examination:
                    from .conclusion import conclude

                    conclude(report, self.examination)
                elif not report.fault:
                    report.status = "pass"
        if report.fault:
            report.status = "incomplete"
        if report.cross_check.disagreements:
            report.status = "solvers_disagree"
        report.seconds = round(time.perf_counter() - self._started, 2)
        write_outputs(report, self.settings, keep=keep)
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
