"""The audit in a pytest session: workers judge shards, and the controller gives one verdict."""

import pickle
from base64 import b64decode
from collections.abc import Generator
from contextlib import ExitStack, contextmanager, nullcontext
from functools import cache, partial
from typing import Any
from warnings import WarningMessage

import click
import pytest

from ..gate.audit import Job, conclude, greet, publish
from ..gate.outputs import Outputs
from ..gate.withdraw import withdraw_reports
from ..judge.log import Log
from ..model.errors import BidcheckError
from ..model.failure import INTERRUPTED, Failure
from ..model.record import EXIT_CODES
from ..model.signals import endings_as_interrupts
from ..model.text import one_line
from ..report import layout
from ..report.blocks import disagreement_lines
from ..report.terminal import summary
from ..settings.caller import Caller
from ..settings.lookup import merged, named_in_settings, stored_settings, tell_of_unread_settings
from ..settings.model import FORMATS, Settings, checked, refuse_if
from ..settings.parsing import parse
from .fingerprint import check_alike, fingerprint
from .places import (
    check_one_project,
    check_rootdir,
    junit_file,
    settings_folders,
    withdraw_reports_of_pytest,
)
from .shards import AuditItem, AuditModule, ShardResult, Tests, item_name, shard_names

NOTICE = "bidcheck: "
# With any of these options pytest runs no test.
_ONLY_LISTS = (
    *("collectonly", "setupplan", "setuponly", "markers", "cacheshow"),
    *("showfixtures", "show_fixtures_per_test"),
)


def register(config: pytest.Config, given: dict[str, Any]) -> None:
    """Whatever can be refused is refused here, before any test runs."""
    stack, start = ExitStack(), config.invocation_params.dir
    config.add_cleanup(stack.close)
    worker: dict[str, Any] = getattr(config, "workerinput", {})  # empty in the controller
    runs = not any(config.getoption(option, None) for option in _ONLY_LISTS)
    controls = runs and not worker
    try:
        if not worker:
            check_rootdir(config)
            check_one_project(config)
        folders = settings_folders(config)
        values = merged(stored_settings(start, folders), given | {"jobs": 1})
        withdraw_reports(values if controls else {}, start)
        workers: int = worker.get("workercount", 1)
        notify, paths = partial(_notify, config), list(map(str, config.getini("pythonpath")))
        caller = Caller(start, notify=notify, workers=workers, python_path=paths)
        settings = checked(parse(values))
        tests = Tests(settings, worker)
        config.pluginmanager.register(tests)
        if controls:
            _check_other_plugins(config, settings)
            tell_of_unread_settings(notify, start, folders)
            in_use = [*named_in_settings(start, folders)]
            if own_xml := junit_file(config):
                in_use.append(("pytest's own XML", own_xml.path))
            outputs = Outputs(settings, caller._replace(in_use=in_use))
            with endings_as_interrupts():
                tests.job = greet(values, caller, stack)
            if tests.job.failure == INTERRUPTED:
                pytest.exit("bidcheck: interrupted", EXIT_CODES["incomplete"])
            config.pluginmanager.register(Controller(config, tests.job, tests, outputs))
        elif runs:
            try:
                tests.job = greet(values, caller, stack)
                check_alike(worker["workerid"], fingerprint(tests.job), worker.get("bidcheck", {}))
            except BidcheckError as error:
                tests.refusal = error  # its tests take that to the controller
    except BidcheckError as error:
        if controls:
            named = (f"--bidcheck-{form}={given[form]}" for form in FORMATS if given[form])
            withdraw_reports_of_pytest(config, list(named))
        pytest.exit("\n".join(layout.error_lines(str(error), error.quoted)), error.exit_code)


def _check_other_plugins(config: pytest.Config, settings: Settings) -> None:
    def value(option: str) -> Any:
        return config.getoption(option, None)

    selects = value("testmon") and not value("testmon_noselect")
    refuse_if(
        (value("forked"), "an audit cannot run under --forked: its tests share one engine."),
        ((value("splits") or 1) > 1, "an audit cannot run under --splits: it needs all its tests."),
        (value("dist") == "each" and settings.statistical, "--dist each would inflate the counts."),
        (selects, "an audit cannot run under --testmon: it needs all its tests."),
    )


def _notify(config: pytest.Config, notice: str) -> None:
    """As a warning, since that is what pytest-xdist brings to the controller at once."""
    message = WarningMessage(
        UserWarning(NOTICE + notice.replace(" --", " --bidcheck-")), UserWarning, "bidcheck", 0
    )
    config.hook.pytest_warning_recorded.call_historic(
        kwargs={"warning_message": message, "when": "runtest", "nodeid": "", "location": None}
    )


class Controller:
    def __init__(self, config: pytest.Config, job: Job, tests: Tests, outputs: Outputs) -> None:
        self._config, self._job, self._tests, self._outputs = config, job, tests, outputs
        self._fingerprint = cache(partial(fingerprint, job))
        self._noticed = False
        self._shards = shard_names(job.settings, workers=1)
        self._finished: set[str] = set()  # shards
        self._crashes: dict[str, str] = {}  # by shard
        self._log: Log | None = None  # of all shards together
        self._selected = False
        self._failure: Failure | None = None
        self._error: BidcheckError | None = None
        self._lines = ["The audit did not run, so there is no verdict."]
        self._exit_code = 0
        self._handles_signals = False
        self._was_stopped = False  # whether the loop over the tests ended early
        self._pytest_gave_up = False  # over the user's own tests, before the audit was done

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        self._shards = shard_names(self._job.settings, node.workerinput["workercount"])
        node.workerinput.update(
            bidcheck=self._fingerprint(),
            bidcheck_shards=self._shards,
            bidcheck_apart=node.config.option.dist in ("loadfile", "loadscope"),
        )

    def pytest_warning_recorded(self, warning_message: WarningMessage) -> None:
        text, plugins = str(warning_message.message), self._config.pluginmanager
        terminal: Any = plugins.get_plugin("terminalreporter")
        capture: Any = plugins.get_plugin("capturemanager")
        if text.startswith(NOTICE) and terminal and not self._noticed:
            self._noticed = True
            with capture.global_and_fixture_disabled() if capture else nullcontext():
                terminal.write(f"\n{text}\n", flush=True)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._selected |= any(isinstance(item, AuditItem) for item in session.items)

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: list[str]) -> None:
        self._selected |= any(map(item_name, ids))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        shard = item_name(report.nodeid) or ""
        if report.failed and shard.startswith("engine"):
            last_line = report.longreprtext.strip().rpartition("\n")[2]
            crash = getattr(report.longrepr, "reprcrash", None)
            self._crashes[shard] = one_line(crash.message if crash else last_line)
        if hasattr(report, "bidcheck_result"):
            self._receive(shard, pickle.loads(b64decode(vars(report).pop("bidcheck_result"))))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        """The user's tests keep their own signals."""
        with self._handling_signals() if isinstance(item, AuditItem) else nullcontext():
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        runs_tests = not session.config.pluginmanager.has_plugin("dsession")  # or its workers do
        try:
            with nullcontext() if runs_tests else self._handling_signals():
                return (yield)
        except BaseException as stop:
            if type(stop) is KeyboardInterrupt:  # pytest's own reasons to stop are subclasses
                self._failure = INTERRUPTED
            self._was_stopped = True
            raise
        finally:
            if self._selected or not session.config.getoption("lf", None):
                with self._handling_signals():
                    self._give_verdict(session)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._exit_code and not (self._pytest_gave_up and session.exitstatus):
            session.exitstatus = self._exit_code

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        terminalreporter.section("bidcheck")
        for line in self._lines:
            terminalreporter.line(line if terminalreporter.hasmarkup else click.unstyle(line))

    @contextmanager
    def _handling_signals(self) -> Generator[None]:
        """After an interrupt the handler stays, so that its echo cannot cut the verdict short."""
        if self._handles_signals:
            yield
            return
        with ExitStack() as stack:
            stack.enter_context(endings_as_interrupts())
            self._handles_signals = True
            try:
                yield
            except KeyboardInterrupt:
                self._config.add_cleanup(stack.pop_all().close)
                raise
            self._handles_signals = False

    def _receive(self, shard: str, result: ShardResult) -> None:
        source, game = self._job.source, self._tests.solve_or_stop().game
        if source and game:
            self._log = log = self._log or Log(game, source.coverage, source.settings.fail_on)
            if shard in self._finished:  # as under --dist each. Both answers count.
                log.add_others(result.pages)
            else:
                for page, packed in result.pages:
                    log.put(page, packed)
            log.games += result.games
            log.restarts += result.restarts
        self._failure, self._error = self._failure or result.failure, self._error or result.error
        self._finished.add(shard)

    def _unfinished(self) -> Failure | None:
        missing = [shard for shard in self._shards if shard not in self._finished]
        if not missing:
            return None
        shard = next((shard for shard in missing if shard in self._crashes), missing[0])
        why = f"such as {shard}: {self._crashes.get(shard, 'it did not run')}"
        return Failure(f"{len(missing)} of {len(self._shards)} shards did not finish, {why}")

    def _give_verdict(self, session: pytest.Session) -> None:
        job, log = self._job, self._log
        job.failure = self._failure or job.failure
        gave_up = self._was_stopped and not (job.failure or self._crashes)
        try:
            if self._error:
                raise self._error
            (log or job).failure = job.failure or self._unfinished()
            report = conclude(job, self._tests.checker, log)
            publish(report, self._outputs, ExitStack())
            self._lines, code = summary(report), report.exit_code
            disagreements = disagreement_lines(report.cross_check, report.rules)
            text = "\n".join([report.verdict, *disagreements])
        except BidcheckError as error:
            self._lines = layout.error_lines(str(error), error.quoted)
            code, text = error.exit_code, str(error)
        self._exit_code, self._pytest_gave_up = code, gave_up and code == EXIT_CODES["incomplete"]
        if not self._pytest_gave_up:
            _run_as_a_test(session, text if code else None)


def _run_as_a_test(session: pytest.Session, failure: str | None) -> None:
    """Some failures belong to no shard, and pytest and its plugins must show them too."""

    def verdict(_: AuditItem) -> None:
        if failure:
            pytest.fail(failure, pytrace=False)

    (item,) = session.genitems(AuditModule.of(session, {"verdict": verdict}))
    session.testscollected += 1
    state: Any = session._setupstate  # pyright: ignore[reportPrivateUsage]
    state.teardown_exact(None)  # a test that was interrupted is still set up
    session.config.hook.pytest_runtest_protocol(item=item, nextitem=None)
