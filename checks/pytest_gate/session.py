"""The audit in a pytest session: workers fill one spool, and the controller gives one verdict."""

import time
from collections.abc import Generator
from contextlib import ExitStack
from tempfile import TemporaryDirectory
from typing import Any

import click
import pytest

from ..errors import BidcheckError, EngineFault
from ..gate.audit import blank_report, finish
from ..gate.pipeline import engine_of
from ..gate.verdict import conclude, fault_record
from ..report import layout, words
from ..report.outputs import check_outputs, report_path
from ..report.record import INTERRUPTED, Fault, Report
from ..report.terminal import summary
from ..settings.lookup import settings_for
from ..settings.model import checked
from ..survey.spool import Spool
from ..survey.survey import Survey
from .shards import FAULT, Audit, Runner, shards_of


def register(config: pytest.Config, given: dict[str, Any]) -> None:
    stack = ExitStack()
    config.add_cleanup(stack.close)
    from_controller: dict[str, Any] | None = getattr(config, "workerinput", None)
    try:
        settings = checked(settings_for(given, audit=True))
        folder: str = (
            from_controller["bidcheck_spool"]
            if from_controller
            else stack.enter_context(
                TemporaryDirectory(prefix="bidcheck-", ignore_cleanup_errors=True)
            )
        )
        engine = stack.enter_context(engine_of(settings)) if settings.has_engine else None
        runner = Runner(settings, Spool(folder), engine)
        config.pluginmanager.register(Collection(runner))
        if not from_controller and not config.getoption("collectonly"):
            config.pluginmanager.register(Controller(runner, folder))
    except BidcheckError as error:
        pytest.exit("\n".join(layout.error_lines(str(error), error.quoted)), error.exit_code)


class Collection:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> None:
        audit = Audit.from_parent(session, name="bidcheck", nodeid="bidcheck")  # pyright: ignore[reportUnknownMemberType]
        audit.runner = self._runner
        items.extend(session.genitems(audit))


class Controller:
    def __init__(self, runner: Runner, folder: str) -> None:
        """Whatever can be refused is refused here, before any test runs."""
        self._runner, self._folder = runner, folder
        self._started = time.perf_counter()
        self._lines: list[str] = []
        self._exit_code = 3  # until there is a verdict
        check_outputs(runner.settings)
        self._baseline = runner.baseline
        try:
            if runner.engine:
                runner.engine.start()
        except EngineFault as fault:
            runner.spool.put(FAULT, fault_record(fault))

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["bidcheck_spool"] = self._folder

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        try:
            return (yield)
        finally:
            self._give_verdict(session)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._exit_code:
            session.exitstatus = self._exit_code

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        terminalreporter.section("bidcheck")
        for line in self._lines or ["The audit did not run."]:
            terminalreporter.line(line if terminalreporter.hasmarkup else click.unstyle(line))

    def _give_verdict(self, session: pytest.Session) -> None:
        settings = self._runner.settings
        report = blank_report(settings)
        try:
            try:
                self._merge(report)
            except KeyboardInterrupt:
                report.status, report.fault = "incomplete", Fault(INTERRUPTED)
            finish(report, settings, self._started)
            self._lines, self._exit_code = summary(report, report_path(settings)), report.exit_code
            verdict = words.verdict(report)
        except BidcheckError as error:
            self._lines, self._exit_code = (
                layout.error_lines(str(error), error.quoted),
                error.exit_code,
            )
            verdict = str(error)
        # Some failures belong to no shard, and pytest's own counts and XML must show them too.
        if self._exit_code:
            session.testscollected += 1
            place = ("bidcheck", None, "bidcheck verdict")
            failure = pytest.TestReport("bidcheck::verdict", place, {}, "failed", verdict, "call")
            session.config.hook.pytest_runtest_logreport(report=failure)

    def _merge(self, report: Report) -> None:
        settings, spool, engine = self._runner.settings, self._runner.spool, self._runner.engine
        report.cross_check, answers = self._runner.solved
        if report.cross_check.disagreements or answers is None:
            return
        if engine is None:
            report.status = "pass"
            return
        restarts = {shard.name: spool.get(shard.name) for shard in shards_of(settings)}
        missing = [name for name, count in restarts.items() if count is None]
        report.fault = spool.get(FAULT)
        if missing and not report.fault:
            report.fault = Fault(
                f"{len(missing)} of {len(restarts)} shards did not finish, such as {missing[0]}: "
                "the run was stopped, a worker died, or they were deselected."
            )
        engine.resume()
        engine.restarts = 0  # without xdist it served the shards too, and they have counted them
        survey = Survey(answers.truth, settings, spool)
        conclude(
            report, answers, survey, engine, self._baseline, sum(filter(None, restarts.values()))
        )
