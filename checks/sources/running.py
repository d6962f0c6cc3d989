"""A source whose answers come from a running engine."""

from collections.abc import Generator
from contextlib import contextmanager
from functools import cache, partial

from ..engines.pool import Pool
from ..judge.log import Log
from ..model.failure import Failure, noting_failure
from ..settings.caller import Caller
from ..settings.model import Settings
from ..values.values import Values
from .source import Source


class RunningEngine(Source):
    can_be_sharded = False  # whether pytest may cut `collect` into parts

    def __init__(self, settings: Settings, pool: Pool, caller: Caller) -> None:
        self.settings, self._pool, self._caller = settings, pool, caller
        self._engine, self.name, self.ops = pool.first, pool.first.name, pool.first.ops
        self.coverage, self.stateful = settings.coverage(self.ops), pool.first.stateful
        self._values = cache(partial(Values, shows_progress=caller.shows_progress))  # of a game

    def cancel(self) -> None:
        self._pool.cancel()

    @contextmanager
    def _asking(self, log: Log) -> Generator[None]:
        """Notes in the log how the engine behaves."""
        failures = self._pool.failures
        restarts = failures.restarts
        with noting_failure(log):
            yield
        if log.failure:  # it may be in the middle of a request
            self._engine.cancel()
            self._engine.resume()
        log.restarts += failures.restarts - restarts
        log.first_failure = log.first_failure or (failures.first and Failure.of(failures.first))
