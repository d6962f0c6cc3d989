"""The audit as tests: one for each check of the solvers, and one for each shard of questions."""

import pickle
import re
from base64 import b64encode
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, NoReturn

import pytest

from ...solvers.rules import Rules
from ..ask.live import PlayedGame
from ..cross.catalogue import CATALOGUE
from ..cross.run import CrossChecker
from ..gate.audit import Job, collect, solve
from ..judge.log import Page
from ..model.errors import BidcheckError
from ..model.failure import INTERRUPTED, Failure
from ..report.blocks import disagreement_lines
from ..settings.caller import Shard
from ..settings.model import Settings
from ..settings.rules import most_states
from ..sources.registry import source_for

QUESTIONS_IN_A_SHARD, MOST_SHARDS, SHARDS_FOR_A_WORKER = 5000, 128, 4


class ShardResult(NamedTuple):
    """What a shard sends to the controller, on its test's report."""

    pages: Sequence[tuple[Page, bytes]] = ()
    games: Sequence[PlayedGame] = ()
    restarts: int = 0
    failure: Failure | None = None
    error: BidcheckError | None = None  # after which there is no report


def shard_names(settings: Settings, workers: int) -> list[str]:
    """Their number follows the questions, but each worker gets a few, to even out the work."""
    if not settings.has_engine:
        return []
    if settings.is_table or not source_for(settings.scope).can_be_sharded:
        return [f"engine[{settings.scope}]"]
    questions = settings.limit or len(settings.seats) * most_states(settings.rules)
    count = max(min(questions // QUESTIONS_IN_A_SHARD, MOST_SHARDS), SHARDS_FOR_A_WORKER * workers)
    return [f"engine[{number + 1}/{count}]" for number in range(count)]


def item_name(nodeid: str) -> str | None:
    """The name of one of our tests, or None for one of the user's."""
    ours = re.fullmatch(r"bidcheck(?:-[0-9]+)?::(.*)", nodeid)
    return ours[1] if ours else None


class AuditItem(pytest.Function):
    """One of our tests. It is a test function, since other plugins and hooks expect that."""

    result: ShardResult | None = None

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"bidcheck {self.name}"


Body = Callable[[AuditItem], None]


class Tests:
    """The plugin that adds our tests to a process's own. The controller has it too."""

    def __init__(self, settings: Settings, told: Mapping[str, Any]) -> None:
        """`told` is what the controller has sent, if this is a worker."""
        self._settings, self._told = settings, told
        self.job: Job | None = None  # None if the tests are only listed
        self.refusal: BidcheckError | None = None  # why this worker's answers would not count

    @cached_property
    def checker(self) -> CrossChecker | None:
        assert self.job is not None
        return solve(self.job)

    def solve_or_stop(self) -> CrossChecker:
        """Solved and compared. An interrupt that the audit has noted is raised again."""
        if self.checker is None:
            raise KeyboardInterrupt
        self.checker.cross_check()
        return self.checker

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> Generator[None, object, object]:
        parts = [part for module in self._modules(session) for part in session.genitems(module)]
        items += parts
        result = yield
        # There is no verdict on a part of an audit, so --lf runs all of one that failed.
        if session.config.getoption("lf", None):
            kept: Any = session.config.cache
            failed: dict[str, bool] = kept.get("cache/lastfailed", {})
            if any(map(item_name, failed)):
                # A file or class that could not be collected stands for all of its tests.
                again = [i for i in items if any(n.nodeid in failed for n in i.listchain())]
                items[:] = [item for item in again if item not in parts] + parts
        return result

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, Any]:
        report = yield
        if isinstance(item, AuditItem) and item.result:
            report.bidcheck_result = b64encode(pickle.dumps(item.result)).decode()
            item.result = None
        return report

    def _modules(self, session: pytest.Session) -> list["AuditModule"]:
        settings = self.job.settings if self.job else self._settings
        shards: list[str] = self._told.get("bidcheck_shards") or shard_names(settings, 1)
        checks = [check.name for check in CATALOGUE if not check.why_not(settings.rules)]
        bodies = {f"solvers[{name}]": partial(self._check, name, settings.rules) for name in checks}
        for number, name in enumerate(shards):
            bodies[name] = partial(self._collect, Shard(number, len(shards)))
        if self.refusal:
            bodies = dict.fromkeys(bodies, partial(_refuse, self.refusal))
        if not self._told.get("bidcheck_apart"):
            return [AuditModule.of(session, bodies)]
        # Where tests are shared out by file, each needs a file name of its own.
        return [
            AuditModule.of(session, {n: bodies[n]}, f"bidcheck-{at}") for at, n in enumerate(bodies)
        ]

    def _check(self, name: str, rules: Rules, _: AuditItem) -> None:
        record = self.solve_or_stop().cross_check()
        result = next((check for check in record.checks if check.name == name), None)
        if result is None or result.skipped:
            pytest.skip("the solvers disagree")
        if result.failures:
            failed = f"{result.failures:,} of {result.cases:,} cases fail"
            lines = disagreement_lines(record, rules, first=name)
            pytest.fail("\n".join([failed, *lines]), pytrace=False)

    def _collect(self, shard: Shard, part: AuditItem) -> None:
        """It passes once its answers are graded. What they come to is for the verdict to say."""
        assert self.job is not None
        checker = self.solve_or_stop()
        if self.job.failure:
            part.result = ShardResult(failure=self.job.failure)
            pytest.skip("the engine has failed")
        try:
            log = collect(self.job, checker, shard) if checker.cross_check().passed else None
        except BidcheckError as error:
            _refuse(error, part)
        if log is None:
            pytest.skip("the solvers disagree, so no engine is judged")
        failure = log.failure or (log.first_failure if log.restarts else None)
        part.result = ShardResult(log.packed(), log.games, log.restarts, failure)
        self.job.failure = log.failure  # after a restart that helped, the later shards go on
        if failure == INTERRUPTED:
            raise KeyboardInterrupt
        if failure:
            pytest.fail(failure.reason, pytrace=False)


class AuditModule(pytest.Module):
    """A module of our tests. It stands at the rootdir, so that a conftest's hooks there see it."""

    _bodies: Mapping[str, Body]

    @staticmethod
    def of(
        session: pytest.Session, bodies: Mapping[str, Body], name: str = "bidcheck"
    ) -> "AuditModule":
        module = AuditModule.from_parent(session, path=session.path, name=name, nodeid=name)  # pyright: ignore[reportUnknownMemberType]
        module.obj, module._bodies = ModuleType("bidcheck"), bodies
        return module

    def collect(self) -> Iterator[AuditItem]:
        return (self._part(name, body) for name, body in self._bodies.items())

    def _part(self, name: str, body: Body) -> AuditItem:
        def test() -> None:
            body(part)

        part = AuditItem.from_parent(self, name=name, callobj=test)  # pyright: ignore[reportUnknownMemberType]
        part.fixturenames.clear()  # one that patches the clock or a module could spoil a shard
        return part


def _refuse(error: BidcheckError, part: AuditItem) -> NoReturn:
    part.result = ShardResult(error=error)
    raise pytest.fail.Exception(str(error), pytrace=False) from None
