"""Several processes of one engine, sharing out work."""

import os
import resource
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from queue import SimpleQueue
from typing import TypeVar

from ...solvers.rules import Rules
from ..model.errors import Refusal
from .engine import Engine, Failures
from .process import OPEN_FILES
from .source import Source

Task = TypeVar("Task")
OTHER_OPEN_FILES = 24


def _jobs(wanted: int | None) -> int:
    """By default one for each core, as far as the limit on open files allows."""
    limit, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    most = max((limit - OTHER_OPEN_FILES) // OPEN_FILES, 1) if limit > 0 else 1000
    if wanted and wanted > most:
        raise Refusal(
            f"--jobs {wanted} needs more open files than the limit of {limit}. "
            f"Lower --jobs to {most}, or raise the limit with ulimit -n."
        )
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return wanted or min(usable or 1, most)


class Pool:
    def __init__(
        self,
        source: Source,
        rules: Rules,
        seed: int,
        timeout: float,
        jobs: int | None,
        restarts: int,
    ) -> None:
        self.failures = Failures(restarts)
        self._engines = [
            Engine(source, rules, seed, timeout, self.failures) for _ in range(_jobs(jobs))
        ]
        self.first = self._engines[0]

    def launch(self) -> None:
        for engine in self._engines:
            engine.launch()

    def close(self) -> None:
        """End every process. The next question starts a new one."""
        with ExitStack() as stack:
            for engine in self._engines:
                stack.callback(engine.close)

    def share_out(self, work: Callable[[Engine, Task], None], tasks: Iterable[Task]) -> None:
        """The first failure or interrupt ends every process, and is raised once all are still."""
        idle: SimpleQueue[Engine] = SimpleQueue()
        for engine in self._engines:
            idle.put(engine)
        stops: list[BaseException] = []

        def stop(cause: BaseException) -> None:
            stops.append(cause)
            for engine in self._engines:
                engine.cancel()

        def attempt(task: Task) -> None:
            engine = idle.get()
            try:
                if not stops:
                    work(engine, task)
            except BaseException as cause:
                stop(cause)
            finally:
                idle.put(engine)

        with ThreadPoolExecutor(len(self._engines)) as threads:
            try:
                list(threads.map(attempt, tasks))
            except BaseException as interrupt:
                stop(interrupt)
        if stops:
            for engine in self._engines:
                engine.resume()
            raise stops[0]
