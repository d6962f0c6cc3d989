"""The audit in a pytest session: workers judge shards, and the controller gives one verdict."""

import pickle
from base64 import b64decode
from collections.abc import Generator
from contextlib import ExitStack, nullcontext
from functools import cache, partial
from typing import Any
from warnings import WarningMessage

import click
import pytest

from ..gate.audit import Job, conclude, greet
from ..gate.outputs import Outputs, withdraw_earlier_reports
from ..judge.log import Log
from ..model.errors import BidcheckError
from ..model.record import INTERRUPTED, Failure
from ..model.signals import endings_as_interrupts
from ..model.text import one_line
from ..report import layout
from ..report.terminal import disagreement_lines, summary
from ..settings.caller import Caller
from ..settings.lookup import merged, stored_settings
from ..settings.model import checked, parse
from .fingerprint import check_alike, fingerprint
from .places import check_rootdir, tested_folder
from .shards import PREFIX, Parcel, Part, Tests, part_of, shard_names

NOTICE = "bidcheck: "


def register(config: pytest.Config, given: dict[str, Any]) -> None:
    """Whatever can be refused is refused here, before any test runs."""
    stack, start = ExitStack(), config.invocation_params.dir
    config.add_cleanup(stack.close)
    worker: dict[str, Any] = getattr(config, "workerinput", {})  # empty in the controller
    runs = not any(config.getoption(o, None) for o in ("collectonly", "setupplan", "setuponly"))
    controls = runs and not worker
    try:
        withdraw_earlier_reports(given if controls else {}, start)
        if not worker:
            check_rootdir(config)
        stored = stored_settings(start, [config.rootpath, tested_folder(config)])
        values = merged(stored, given | {"jobs": 1})
        withdraw_earlier_reports(values if controls else {}, start)
        workers: int = worker.get("workercount", 1)
        notify, paths = partial(_notify, config), list(map(str, config.getini("pythonpath")))
        caller = Caller(start, notify=notify, workers=workers, python_path=paths)
        settings = checked(parse(values))
        tests = Tests(settings, worker)
        config.pluginmanager.register(tests)
        if controls:
            outputs = Outputs(settings, caller)
            stack.enter_context(endings_as_interrupts())
            tests.job = greet(values, caller, stack)
            config.pluginmanager.register(Controller(config, tests.job, tests, outputs))
        elif runs:
            try:
                tests.job = greet(values, caller, stack)
                check_alike(worker["workerid"], fingerprint(tests.job), worker.get("bidcheck", {}))
            except BidcheckError as error:
                tests.refusal = error  # its tests take that to the controller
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
        self._selected |= any(isinstance(item, Part) for item in session.items)

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: list[str]) -> None:
        self._selected |= any(map(part_of, ids))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        shard = part_of(report.nodeid) or ""
        if report.failed and shard.startswith("engine"):
            last_line = report.longreprtext.strip().rpartition("\n")[2]
            crash = getattr(report.longrepr, "reprcrash", None)
            self._crashes[shard] = one_line(crash.message if crash else last_line)
        if hasattr(report, "bidcheck_parcel"):
            self._receive(shard, pickle.loads(b64decode(vars(report).pop("bidcheck_parcel"))))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        try:
            return (yield)
        except KeyboardInterrupt as stop:
            if type(stop) is KeyboardInterrupt:  # pytest's own reasons to stop are subclasses
                self._failure = INTERRUPTED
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
        source, game = self._job.source, self._tests.solve_or_stop().game
        if source and game:
            self._log = log = self._log or Log(game, source.coverage)
            for page, packed in parcel.pages:
                log.put(page, packed)
            log.games[:] = parcel.games
            log.restarts += parcel.restarts
        self._failure, self._error = self._failure or parcel.failure, self._error or parcel.error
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
        most_failures: int | None = session.config.getoption("maxfail")
        # If pytest gave up over the user's own tests, the exit code is pytest's to give.
        gave_up = not job.failure and session.testsfailed >= (most_failures or float("inf"))
        try:
            if self._error:
                raise self._error
            (log or job).failure = job.failure or self._unfinished()
            report = conclude(job, self._tests.solved, log)
            self._outputs.write(report)
            self._lines, code = summary(report), report.exit_code
            disagreements = disagreement_lines(report.cross_check, report.rules)
            text = "\n".join([report.verdict, *disagreements])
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
