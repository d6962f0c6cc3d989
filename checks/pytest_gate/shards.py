"""The audit as tests: one for each check of the solvers, and one for each shard of questions."""

import pickle
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pytest

from ..ask.live import Played
from ..cross.catalogue import CATALOGUE
from ..gate.audit import Audit
from ..judge.store import Entry
from ..judge.tally import Tally
from ..model.errors import BidcheckError
from ..model.record import Failure
from ..model.text import count, listed
from ..report import words
from ..report.terminal import disagreement_lines
from ..settings.model import Settings

PREFIX = "bidcheck::"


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
    """Each shard's name and number of marks. In whole games each layer needs the one before."""
    if not settings.has_engine or settings.is_table:
        return {}
    if settings.scope in ("games", "live"):
        return {f"engine[{settings.scope}]": None}
    return {f"engine[{marks}-marks]": marks for marks in reversed(range(settings.rules.cells + 1))}


class Part(pytest.Item):
    body: Callable[["Part"], None]
    parcel: Parcel | None = None

    def runtest(self) -> None:
        self.body(self)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"bidcheck {self.name}"


class Parts(pytest.Collector):
    audit: Audit

    def collect(self) -> Iterator[pytest.Item]:
        settings = self.audit.settings
        checks = [check.name for check in CATALOGUE if not check.why_not(settings.rules)]
        bodies = {f"solvers[{name}]": partial(self._check, name) for name in checks} | {
            name: partial(self._examine, marks) for name, marks in shards_of(settings).items()
        }
        for name, body in bodies.items():
            item = Part.from_parent(self, name=name, nodeid=PREFIX + name)  # pyright: ignore[reportUnknownMemberType]
            item.body = body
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

    def _examine(self, marks: int | None, part: Part) -> None:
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
                audit.examine(marks, entries.append)
        except BidcheckError as error:
            part.parcel = Parcel([], 0, None, error)
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        restarts = failures.restarts - restarts
        failure = report.fault or (
            Failure.of(failures.first) if restarts and failures.first else None
        )
        part.parcel = Parcel(entries, restarts, failure, played=[*played])
        played.clear()
        if report.interrupted:
            raise KeyboardInterrupt
        if failure:
            pytest.fail(failure.reason, pytrace=False)

        tally = Tally.of(report.rules.cells, (entry.tally for entry in entries))
        failing = [
            f"{count(faults, *words.KIND[cause.kind])} as {seat} ({cause.name})"
            for (seat, cause, novelty), faults in tally.groups.items()
            if report.plan.fails_on(cause.kind, novelty)
        ]
        # Under -x a failing shard would cut the audit short, so the verdict alone fails.
        by_counts = audit.settings.baseline and audit.settings.compare == "counts"
        if failing and not (
            audit.settings.update_baseline or by_counts or self.config.getoption("maxfail")
        ):
            pytest.fail(f"{listed(failing)}. The proof is in the summary.", pytrace=False)
