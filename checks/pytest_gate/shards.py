"""The audit as tests: one for each check, and one for each seat and number of marks."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

import pytest

from ...solvers.rules import Seat
from ..cross.answers import Answers
from ..cross.catalogue import CATALOGUE
from ..cross.run import cross_check_apart
from ..engines.engine import Engine
from ..errors import EngineFault, Refusal
from ..gate.baseline import Baseline
from ..gate.verdict import fails, fault_record
from ..judge.tally import Tally
from ..report import words
from ..report.record import CrossCheck
from ..settings.model import Settings
from ..survey.spool import Spool
from ..survey.survey import Survey

FAULT = "fault"  # in the spool, once the engine has failed anywhere


class Shard(NamedTuple):
    seat: Seat
    marks: int | None  # None for whole games, in which each layer needs the one before

    @property
    def name(self) -> str:
        return f"engine[{self.seat}-{'games' if self.marks is None else f'{self.marks}-marks'}]"


def shards_of(settings: Settings) -> list[Shard]:
    layers = [None] if settings.scope == "games" else range(settings.rules.cells - 1, -1, -1)
    return [
        Shard(seat, marks) for marks in layers for seat in settings.seats if settings.has_engine
    ]


class Runner:
    """What the tests of one pytest process share."""

    def __init__(self, settings: Settings, spool: Spool, engine: Engine | None) -> None:
        self.settings, self.spool, self.engine = settings, spool, engine

    @cached_property
    def solved(self) -> tuple[CrossCheck, Answers | None]:
        return cross_check_apart(self.settings.rules)

    @cached_property
    def baseline(self) -> Baseline | None:
        return Baseline.of(self.settings)

    def tests(self) -> Iterator[tuple[str, Callable[[], None]]]:
        for check in CATALOGUE:
            if not check.why_not(self.settings.rules):
                yield f"solvers[{check.name}]", partial(self._check, check.name)
        for shard in shards_of(self.settings):
            yield shard.name, partial(self._audit, shard)

    def _check(self, name: str) -> None:
        record, _ = self.solved
        result = next((check for check in record.checks if check.name == name), None)
        if result is None or result.skipped:
            pytest.skip("the solvers disagree")
        if result.failures:
            pytest.fail(f"{result.failures:,} of {result.cases:,} cases fail", pytrace=False)

    def _audit(self, shard: Shard) -> None:
        record, answers = self.solved
        if record.disagreements or not answers or not self.engine:
            pytest.skip("the solvers disagree, so no engine is judged")
        if self.spool.get(FAULT):
            pytest.skip("the engine has failed")
        survey = Survey(answers.truth, self.settings, self.spool)
        blocks = [
            b for b in survey.blocks if b.seat == shard.seat and shard.marks in (None, b.marks)
        ]
        restarts = self.engine.restarts
        try:
            survey.ask([self.engine], blocks)
        except (EngineFault, Refusal) as fault:
            failure = fault_record(fault)
            self.spool.put(FAULT, failure)
            raise pytest.fail.Exception(failure.reason, pytrace=False) from None
        self.spool.put(shard.name, self.engine.restarts - restarts)
        if not self.settings.update_baseline:
            tally = Tally(answers, self.spool, self.baseline)
            tally.add(blocks)
            failing = [
                f"{words.count(count, *words.KIND[group.cause.kind])} ({group.cause.name})"
                for group, count in tally.groups.items()
                if fails(self.settings, group)
            ]
            if failing:
                pytest.fail(f"{words.listed(failing)}. The proof is in the summary.", pytrace=False)


class Audit(pytest.Collector):
    runner: Runner

    def collect(self) -> Iterator[pytest.Item]:
        for name, body in self.runner.tests():
            item = Part.from_parent(self, name=name)  # pyright: ignore[reportUnknownMemberType]
            item.body = body
            yield item


class Part(pytest.Item):
    body: Callable[[], None]

    def runtest(self) -> None:
        self.body()

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"bidcheck {self.name}"
