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
from ..gate.audit import Audit
from ..judge.store import Entry
from ..model.errors import BidcheckError
from ..model.record import Failure
from ..report.terminal import disagreement_lines
from ..settings.model import Settings

PREFIX = "bidcheck::"
SHARDS = 128  # two each for 64 workers


class Parcel(NamedTuple):
    """What a shard sends to the controller, on its test's report."""

    entries: list[Entry]
    restarts: int
    failure: Failure | None
    error: BidcheckError | None = None  # after which there is no report
    played: Sequence[Played] = ()

    def packed(self) -> str:
        return b64encode(pickle.dumps(self)).decode()

    @staticmethod
    def unpacked(text: str) -> "Parcel":
        return pickle.loads(b64decode(text))


def shards_of(settings: Settings) -> dict[str, int | None]:
    """Each shard's name and number. In whole games each answer decides the next questions."""
    if not settings.has_engine or settings.is_table:
        return {}
    if settings.scope in ("games", "live"):
        return {f"engine[{settings.scope}]": None}
    return {f"engine[{number + 1}/{SHARDS}]": number for number in range(SHARDS)}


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


class Parts(pytest.Collector):
    audit: Audit
    refusal: BidcheckError | None  # why this worker's answers would not count
    apart: bool  # whether each test needs a file name of its own to go to a worker of its own

    def collect(self) -> Iterator[pytest.Item]:
        settings = self.audit.settings
        checks = [check.name for check in CATALOGUE if not check.why_not(settings.rules)]
        bodies = {f"solvers[{name}]": partial(self._check, name) for name in checks}
        for name, shard in shards_of(settings).items():
            bodies[name] = partial(self._examine, shard)
        for at, (name, body) in enumerate(bodies.items()):
            nodeid = f"bidcheck-{at}::{name}" if self.apart else PREFIX + name
            item = Part.from_parent(self, name=name, nodeid=nodeid)  # pyright: ignore[reportUnknownMemberType]
            item.body = partial(_refuse, self.refusal) if self.refusal else body
            yield item

    def _check(self, name: str, _: Part) -> None:
        record = self.audit.solve()
        result = next((check for check in record.checks if check.name == name), None)
        if result is None or result.skipped:
            pytest.skip("the solvers disagree")
        if result.failures:
            failed = f"{result.failures:,} of {result.cases:,} cases fail"
            lines = disagreement_lines(self.audit.report, first=name)
            pytest.fail("\n".join([failed, *lines]), pytrace=False)

    def _examine(self, shard: int | None, part: Part) -> None:
        """It passes once its answers are judged. What they come to is for the verdict to say."""
        audit, report = self.audit, self.audit.report
        if report.fault:
            part.parcel = Parcel([], 0, report.fault)
            pytest.skip("the engine has failed")
        if not audit.examination:
            pytest.skip("the solvers disagree, so no engine is judged")
        entries: list[Entry] = []
        failures = audit.examination.pool.failures
        restarts, played = failures.restarts, audit.examination.played
        try:
            with audit.noting_failure():
                audit.examine(shard, entries.append)
        except BidcheckError as error:
            _refuse(error, part)
        restarts = failures.restarts - restarts
        failure = report.fault
        if not failure and restarts and failures.first:
            failure = Failure.of(failures.first)
        part.parcel = Parcel(entries, restarts, failure, played=[*played])
        played.clear()
        if report.interrupted:
            raise KeyboardInterrupt
        if failure:
            pytest.fail(failure.reason, pytrace=False)


def _refuse(error: BidcheckError, part: Part) -> NoReturn:
    part.parcel = Parcel([], 0, None, error)
    raise pytest.fail.Exception(str(error), pytrace=False) from None
