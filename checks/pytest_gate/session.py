"""The audit in a pytest session: workers judge shards, and the controller gives one verdict."""

from collections.abc import Generator
from contextlib import ExitStack
from typing import Any

import click
import pytest

from ..gate.audit import MOST_RESTARTS, Audit
from ..gate.outputs import withdraw_earlier_reports
from ..model.errors import BidcheckError
from ..model.record import INTERRUPTED, Failure
from ..model.signals import endings_as_interrupts
from ..model.text import one_line
from ..report import layout
from ..report.terminal import disagreement_lines, summary
from ..settings.lookup import merged, stored_settings
from .places import check_rootdir, tested_folder
from .shards import PREFIX, Parcel, Part, Parts, shards_of


def register(config: pytest.Config, given: dict[str, Any]) -> None:
    """Whatever can be refused is refused here, before any test runs."""
    stack, start = ExitStack(), config.invocation_params.dir
    config.add_cleanup(stack.close)
    worker: dict[str, Any] | None = getattr(config, "workerinput", None)
    runs = not any(config.getoption(o, None) for o in ("collectonly", "setupplan", "setuponly"))
    controls = runs and not worker
    try:
        withdraw_earlier_reports(given if controls else {}, start)
        if not worker:
            check_rootdir(config)
        values = merged(stored_settings(start, [config.rootpath, tested_folder(config)]), given)
        withdraw_earlier_reports(values if controls else {}, start)
        audit = stack.enter_context(Audit(values, start))
        config.pluginmanager.register(Collection(audit))
        if controls:
            audit.outputs.check()
            stack.enter_context(endings_as_interrupts())
        if runs:
            restarts = MOST_RESTARTS // (worker["workercount"] if worker else 1)
            with audit.noting_failure():
                audit.prepare(1, restarts, list(map(str, config.getini("pythonpath"))))
        if controls:
            config.pluginmanager.register(Controller(audit))
    except BidcheckError as error:
        pytest.exit("\n".join(layout.error_lines(str(error), error.quoted)), error.exit_code)


class Collection:
    def __init__(self, audit: Audit) -> None:
        self._audit = audit

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> Generator[None, object, object]:
        collector = Parts.from_parent(session, name="bidcheck", nodeid="bidcheck")  # pyright: ignore[reportUnknownMemberType]
        collector.audit = self._audit
        parts = list(session.genitems(collector))
        items += parts
        result = yield
        # There is no verdict on a part of an audit, so --lf runs all of one that failed.
        if session.config.getoption("lf", None):
            cache: Any = session.config.cache
            failed = any(name.startswith(PREFIX) for name in cache.get("cache/lastfailed", {}))
            items += [part for part in parts if failed and part not in items]
        return result

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, Any]:
        report = yield
        if isinstance(item, Part) and item.parcel:
            report.bidcheck_parcel, item.parcel = item.parcel.packed(), None
        return report


class Controller:
    def __init__(self, audit: Audit) -> None:
        self._audit = audit
        self._missing = dict.fromkeys(shards_of(audit.settings), "it did not run")
        self._selected = False
        self._restarts = 0
        self._failure: Failure | None = None
        self._error: BidcheckError | None = None
        self._lines = ["The audit did not run, so there is no verdict."]
        self._exit_code = 0

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._selected |= any(isinstance(item, Part) for item in session.items)

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: list[str]) -> None:
        self._selected |= any(name.startswith(PREFIX) for name in ids)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        shard = report.nodeid.removeprefix(PREFIX)
        if report.failed and shard in self._missing:
            last_line = report.longreprtext.strip().rpartition("\n")[2]
            crash = getattr(report.longrepr, "reprcrash", None)
            del self._missing[shard]  # and it comes first now
            self._missing = {shard: one_line(crash.message if crash else last_line)} | self._missing
        if hasattr(report, "bidcheck_parcel"):
            self._receive(shard, Parcel.unpacked(vars(report).pop("bidcheck_parcel")))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        try:
            return (yield)
        except KeyboardInterrupt as stop:
            if type(stop) is KeyboardInterrupt:  # pytest's own reasons to stop are subclasses
                self._failure = Failure(INTERRUPTED)
            raise
        finally:
            if self._selected or not session.config.getoption("lf", None):
                self._give_verdict(session)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._exit_code:
            session.exitstatus = self._exit_code

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        terminalreporter.section("bidcheck")
        for line in self._lines:
            terminalreporter.line(line if terminalreporter.hasmarkup else click.unstyle(line))

    def _receive(self, shard: str, parcel: Parcel) -> None:
        if examination := self._audit.examination:
            for entry in parcel.entries:
                examination.store.put(entry)
            examination.played[:] = parcel.played
        self._restarts += parcel.restarts
        self._failure, self._error = self._failure or parcel.failure, self._error or parcel.error
        self._missing.pop(shard, None)

    def _give_verdict(self, session: pytest.Session) -> None:
        audit, report = self._audit, self._audit.report
        report.fault = self._failure or report.fault
        most_failures: int | None = session.config.getoption("maxfail")
        # If pytest gave up over the user's own tests, the exit code is pytest's to give.
        gave_up = not report.fault and session.testsfailed >= (most_failures or float("inf"))
        if self._missing and not report.fault:
            shard, reason = next(iter(self._missing.items()))
            shards = f"{len(self._missing)} of {len(shards_of(audit.settings))} shards"
            report.fault = Failure(f"{shards} did not finish, such as {shard}: {reason}")
        if audit.pool:
            audit.pool.failures.restarts = self._restarts
        try:
            if self._error:
                raise self._error
            audit.conclude()
            self._lines = summary(report)
            code, text = report.exit_code, "\n".join([report.verdict, *disagreement_lines(report)])
        except BidcheckError as error:
            self._lines = layout.error_lines(str(error), error.quoted)
            code, text = error.exit_code, str(error)
        if gave_up and code == 3:
            return
        # Some failures belong to no shard, and pytest's own counts and XML must show them too.
        self._exit_code, session.testscollected = code, session.testscollected + 1
        place, outcome = ("bidcheck", None, "bidcheck verdict"), "failed" if code else "passed"
        session.config.hook.pytest_runtest_logreport(
            report=pytest.TestReport(
                f"{PREFIX}verdict", place, {}, outcome, text if code else None, "call"
            )
        )
