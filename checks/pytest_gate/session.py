"""The audit in a pytest session: workers judge shards, and the controller gives one verdict."""

from collections.abc import Callable, Generator
from contextlib import ExitStack, nullcontext
from functools import cache, partial
from typing import Any
from warnings import WarningMessage

import click
import pytest

from ..gate.audit import MOST_RESTARTS, Audit
from ..gate.outputs import withdraw_earlier_reports
from ..model.errors import BidcheckError
from ..model.progress import Watcher
from ..model.record import INTERRUPTED, Failure
from ..model.signals import endings_as_interrupts
from ..model.text import one_line
from ..report import layout
from ..report.terminal import disagreement_lines, summary
from ..settings.lookup import merged, stored_settings
from .fingerprint import check_alike, fingerprint
from .places import check_rootdir, tested_folder
from .shards import PREFIX, SHARDS, Parcel, Part, Parts, part_of, shards_of

NOTICE = "bidcheck: "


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
        workers: int = worker["workercount"] if worker else 1
        watcher = Watcher(notify=partial(_notify, config), workers=workers)
        audit = stack.enter_context(Audit(values, start, watcher, shards=SHARDS))
        collection = Collection(audit, apart=bool(worker and worker.get("bidcheck_apart")))
        config.pluginmanager.register(collection)
        python_path = list(map(str, config.getini("pythonpath")))
        if controls:
            audit.outputs.check()
            stack.enter_context(endings_as_interrupts())
        if runs:
            try:
                with audit.noting_failure():
                    audit.prepare(1, MOST_RESTARTS // workers, python_path)
                if worker:
                    own = fingerprint(audit.settings, start, python_path)
                    check_alike(worker["workerid"], own, worker.get("bidcheck", {}))
            except BidcheckError as error:
                if not worker:
                    raise
                collection.refusal = error  # its tests take that to the controller
        if controls:
            config.pluginmanager.register(
                Controller(audit, config, partial(fingerprint, audit.settings, start, python_path))
            )
    except BidcheckError as error:
        pytest.exit("\n".join(layout.error_lines(str(error), error.quoted)), error.exit_code)


def _notify(config: pytest.Config, notice: str) -> None:
    """As a warning, since that is what pytest-xdist brings to the controller at once."""
    message = WarningMessage(
        UserWarning(NOTICE + notice.replace(" --", " --bidcheck-")), UserWarning, "bidcheck", 0
    )
    config.hook.pytest_warning_recorded.call_historic(
        kwargs={"warning_message": message, "when": "runtest", "nodeid": "", "location": None}
    )


class Collection:
    def __init__(self, audit: Audit, *, apart: bool) -> None:
        self._audit, self._apart = audit, apart
        self.refusal: BidcheckError | None = None

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> Generator[None, object, object]:
        collector = Parts.from_parent(session, name="bidcheck", nodeid="bidcheck")  # pyright: ignore[reportUnknownMemberType]
        collector.audit, collector.refusal, collector.apart = self._audit, self.refusal, self._apart
        parts = list(session.genitems(collector))
        items += parts
        result = yield
        # There is no verdict on a part of an audit, so --lf runs all of one that failed.
        if session.config.getoption("lf", None):
            kept: Any = session.config.cache
            failed: dict[str, bool] = kept.get("cache/lastfailed", {})
            if any(map(part_of, failed)):
                # A file or class that could not be collected stands for all of its tests.
                again = [i for i in items if any(n.nodeid in failed for n in i.listchain())]
                items[:] = [item for item in again if item not in parts] + parts
        return result

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, Any]:
        report = yield
        if isinstance(item, Part) and item.parcel:
            report.bidcheck_parcel, item.parcel = item.parcel.packed(), None
        return report


class Controller:
    def __init__(
        self, audit: Audit, config: pytest.Config, fingerprint: Callable[[], dict[str, str]]
    ) -> None:
        self._audit, self._config, self._fingerprint = audit, config, cache(fingerprint)
        self._noticed = False
        self._missing = dict.fromkeys(shards_of(audit.settings), "it did not run")
        self._selected = False
        self._restarts = 0
        self._failure: Failure | None = None
        self._error: BidcheckError | None = None
        self._lines = ["The audit did not run, so there is no verdict."]
        self._exit_code = 0

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["bidcheck"] = self._fingerprint()
        node.workerinput["bidcheck_apart"] = node.config.option.dist in ("loadfile", "loadscope")

    def pytest_warning_recorded(self, warning_message: WarningMessage) -> None:
        text, plugins = str(warning_message.message), self._config.pluginmanager
        terminal: Any = plugins.get_plugin("terminalreporter")
        capture: Any = plugins.get_plugin("capturemanager")
        if text.startswith(NOTICE) and terminal and not self._noticed:
            self._noticed = True
            with capture.global_and_fixture_disabled() if capture else nullcontext():
                terminal.write(f"\n{text}\n", flush=True)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._selected |= any(isinstance(item, Part) for item in session.items)

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: list[str]) -> None:
        self._selected |= any(map(part_of, ids))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        shard = part_of(report.nodeid) or ""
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
