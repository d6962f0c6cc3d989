"""The audit in a pytest session: workers judge shards, and the controller gives one verdict."""

from collections.abc import Generator
from typing import Any

import click
import pytest

from ..gate.audit import MOST_RESTARTS, Audit
from ..gate.outputs import check_outputs, report_path
from ..model.errors import BidcheckError
from ..model.record import Failure
from ..report import layout, words
from ..report.terminal import summary
from ..settings.lookup import settings_for
from .shards import Parcel, Part, Parts, shards_of


def register(config: pytest.Config, given: dict[str, Any]) -> None:
    """Whatever can be refused is refused here, before any test runs."""
    try:
        audit = Audit(settings_for(given, audit=True))
        config.add_cleanup(audit.__exit__)
        config.pluginmanager.register(Collection(audit))
        if config.getoption("collectonly"):
            return
        if not hasattr(config, "workerinput"):
            check_outputs(audit.settings)
            config.pluginmanager.register(Controller(audit))
        with audit.noting_failure():
            audit.prepare(1, MOST_RESTARTS)
    except BidcheckError as error:
        pytest.exit("\n".join(layout.error_lines(str(error), error.quoted)), error.exit_code)


class Collection:
    def __init__(self, audit: Audit) -> None:
        self._audit = audit

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> None:
        parts = Parts.from_parent(session, name="bidcheck", nodeid="bidcheck")  # pyright: ignore[reportUnknownMemberType]
        parts.audit = self._audit
        items.extend(session.genitems(parts))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, Any]:
        report = yield
        if isinstance(item, Part) and item.parcel:
            report.bidcheck_parcel, item.parcel = item.parcel.packed(), None
        return report


class Controller:
    def __init__(self, audit: Audit) -> None:
        self._audit = audit
        self._missing = dict.fromkeys(shards_of(audit.settings))
        self._restarts = 0
        self._lines: list[str] = []
        self._exit_code = 3  # until there is a verdict

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, "bidcheck_parcel"):
            parcel, audit = Parcel.unpacked(vars(report).pop("bidcheck_parcel")), self._audit
            if audit.examination:
                for entry in parcel.entries:
                    audit.examination.store.put(entry)
            self._restarts += parcel.restarts
            audit.report.fault = audit.report.fault or parcel.failure
            self._missing.pop(report.nodeid.rpartition("::")[2], None)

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
        audit = self._audit
        if self._missing and not audit.report.fault:
            audit.report.fault = Failure(
                f"{len(self._missing)} of {len(shards_of(audit.settings))} shards did not finish, "
                f"such as {next(iter(self._missing))}: "
                "the run was stopped, a worker died, or they were deselected."
            )
        if audit.examination:
            audit.examination.pool.failures.restarts = self._restarts
        try:
            report = audit.conclude()
            self._lines = summary(report, report_path(audit.settings))
            self._exit_code, verdict = report.exit_code, words.verdict(report)
        except BidcheckError as error:
            self._lines = layout.error_lines(str(error), error.quoted)
            self._exit_code, verdict = error.exit_code, str(error)
        # Some failures belong to no shard, and pytest's own counts and XML must show them too.
        if self._exit_code:
            session.testscollected += 1
            place = ("bidcheck", None, "bidcheck verdict")
            failure = pytest.TestReport("bidcheck::verdict", place, {}, "failed", verdict, "call")
            session.config.hook.pytest_runtest_logreport(report=failure)
