"""The audit as tests: one for each check of the solvers, and one for each shard of questions."""

import pickle
import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, NoReturn

import pytest

from ..ask.live import Played
from ..cross.catalogue import CATALOGUE
from ..gate.audit import Job, Solved, collect
from ..judge.log import Page
from ..model.errors import BidcheckError
from ..model.record import Failure
from ..report.terminal import disagreement_lines
from ..settings.host import Shard
from ..settings.model import Settings
from ..settings.rules import most_states
from ..sources.registry import kind_of_source

PREFIX = "bidcheck::"
QUESTIONS_IN_A_SHARD, MOST_SHARDS, SHARDS_FOR_A_WORKER = 5000, 128, 4


class Parcel(NamedTuple):
    """What a shard sends to the controller, on its test's report."""

    pages: Sequence[tuple[Page, bytes]] = ()
    games: Sequence[Played] = ()
    restarts: int = 0
    failure: Failure | None = None
    error: BidcheckError | None = None  # after which there is no report

    def packed(self) -> str:
        return b64encode(pickle.dumps(self)).decode()

    @staticmethod
    def unpacked(text: str) -> "Parcel":
        return pickle.loads(b64decode(text))


def shard_names(settings: Settings, workers: int) -> list[str]:
    """Their number follows the questions, but each worker gets a few, to even out the work."""
    if not settings.has_engine:
        return []
    if not kind_of_source(settings).can_be_sharded:
        return [f"engine[{settings.scope}]"]
    questions = settings.limit or len(settings.seats) * most_states(settings.rules)
    count = max(min(questions // QUESTIONS_IN_A_SHARD, MOST_SHARDS), SHARDS_FOR_A_WORKER * workers)
    return [f"engine[{number + 1}/{count}]" for number in range(count)]


def part_of(nodeid: str) -> str | None:
    """The name of one of our tests, or None for one of the user's."""
    ours = re.fullmatch(r"bidcheck(?:-[0-9]+)?::(.*)", nodeid)
    return ours[1] if ours else None


class Part(pytest.Item):
    body: Callable[["Part"], None]
    parcel: Parcel | None = None

    def runtest(self) -> None:
        self.body(self)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"bidcheck {self.name}"


class Work(NamedTuple):
    """What the tests of one process work from."""

    settings: Settings
    shards: list[str]
    job: Job | None = None  # None if the tests are only listed, or if the worker is refused
    solved: Callable[[], Solved] = Solved  # solves on the first call
    refusal: BidcheckError | None = None  # why this worker's answers would not count
    apart: bool = False  # whether each test needs a file name of its own to get a worker of its own


class Parts(pytest.Collector):
    work: Work
    _failure: Failure | None = None  # of an earlier shard in this process

    def collect(self) -> Iterator[pytest.Item]:
        work = self.work
        checks = [check.name for check in CATALOGUE if not check.why_not(work.settings.rules)]
        bodies = {f"solvers[{name}]": partial(self._check, name) for name in checks}
        for number, name in enumerate(work.shards):
            bodies[name] = partial(self._collect, Shard(number, len(work.shards)))
        for at, (name, body) in enumerate(bodies.items()):
            nodeid = f"bidcheck-{at}::{name}" if work.apart else PREFIX + name
            item = Part.from_parent(self, name=name, nodeid=nodeid)  # pyright: ignore[reportUnknownMemberType]
            item.body = partial(_refuse, work.refusal) if work.refusal else body
            yield item

    def _solved(self) -> Solved:
        solved = self.work.solved()
        if solved.failure and solved.failure.is_interrupt:
            raise KeyboardInterrupt
        return solved

    def _check(self, name: str, _: Part) -> None:
        record = self._solved().cross_check
        result = next((check for check in record.checks if check.name == name), None)
        if result is None or result.skipped:
            pytest.skip("the solvers disagree")
        if result.failures:
            failed = f"{result.failures:,} of {result.cases:,} cases fail"
            lines = disagreement_lines(record, self.work.settings.rules, first=name)
            pytest.fail("\n".join([failed, *lines]), pytrace=False)

    def _collect(self, shard: Shard, part: Part) -> None:
        """It passes once its answers are graded. What they come to is for the verdict to say."""
        job = self.work.job
        assert job is not None
        if failure := job.failure or self._failure:
            part.parcel = Parcel(failure=failure)
            pytest.skip("the engine has failed")
        try:
            log = collect(job, self._solved(), shard)
        except BidcheckError as error:
            _refuse(error, part)
        if log is None:
            pytest.skip("the solvers disagree, so no engine is judged")
        part.parcel = Parcel(log.packed(), log.games, log.restarts, log.failure)
        if log.failure and log.failure.is_interrupt:
            raise KeyboardInterrupt
        if log.failure:
            self._failure = log.failure
            pytest.fail(log.failure.reason, pytrace=False)


def _refuse(error: BidcheckError, part: Part) -> NoReturn:
    part.parcel = Parcel(error=error)
    raise pytest.fail.Exception(str(error), pytrace=False) from None
