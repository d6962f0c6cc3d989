"""Several processes of one engine, sharing out work."""

import math
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from queue import SimpleQueue
from typing import TypeVar

from ..model.errors import InternalError, Refusal
from ..model.system import most_open_files
from ..model.threads import next_in, result_of, usable_cores
from .engine import Engine
from .failures import Failures
from .process import OPEN_FILES

Part = TypeVar("Part")
Heard = TypeVar("Heard")
OTHER_OPEN_FILES = 24


def _jobs(wanted: int | None) -> int:
    """By default one for each core, as far as the limit on open files allows."""
    limit = most_open_files()
    if limit <= 0:  # Windows has none
        return wanted or usable_cores()
    most = max((limit - OTHER_OPEN_FILES) // OPEN_FILES, 1)
    if wanted and wanted > most:
        raise Refusal(
            f"--jobs {wanted} needs more open files than the limit of {limit}. "
            f"Lower --jobs to {most}, or raise the limit with ulimit -n."
        )
    return wanted or min(usable_cores(), most)


class Pool:
    def __init__(self, make: Callable[[Failures], Engine], jobs: int | None, restarts: int) -> None:
        self.failures = Failures(restarts)
        self._engines = [make(self.failures) for _ in range(_jobs(jobs))]
        self.first, self.size = self._engines[0], len(self._engines)

    def close(self) -> None:
        """End every process. The next question starts a new one."""
        with ThreadPoolExecutor(len(self._engines)) as threads:
            closing = [threads.submit(engine.close) for engine in self._engines]
        for closed in closing:
            closed.result()

    def cancel(self) -> None:
        for engine in self._engines:
            engine.cancel()

    def share_out(
        self,
        parts: Iterable[Part],
        task_for: Callable[[Part], Callable[[Engine], Iterable[Heard]]],
        then: Callable[[list[Heard]], object],
        aside: Callable[[Engine], None] | None = None,
    ) -> None:
        """Each part's task asks an engine, and `then` gets what it yielded, even if cut short.

        Tasks are begun in order, and each is made while the engines work on the earlier ones. With
        two engines or more, one of them does `aside` first, in a process of its own.

        The first failure or interrupt ends every process, and is raised once every thread has
        stopped. If there is an `InternalError` too, that is raised in its place.
        """
        waiting, idle, stops = deque(parts), SimpleQueue[Engine](), list[BaseException]()
        half, others, spare = len(waiting) / 2, self._engines[:-1], self._engines[-1]

        @contextmanager
        def or_stop() -> Generator[None]:
            try:
                yield
            except BaseException as cause:
                stops.append(cause)
                self.cancel()

        def take_a_turn(task: Callable[[Engine], Iterable[Heard]], engine: Engine) -> None:
            heard: list[Heard] = []
            with or_stop():
                if not stops:
                    heard += task(engine)  # this keeps what came before an exception
            idle.put(engine)
            with or_stop():
                if heard:
                    then(heard)

        def step_aside(task: Callable[[Engine], None]) -> None:
            with or_stop():
                task(spare)
                spare.close()
            if len(waiting) > half:  # later than that, a new process would warm up in vain
                idle.put(spare)

        # With one thread to spare, an engine has its next task while its last is being judged.
        with ThreadPoolExecutor(self.size + 1) as threads, or_stop():
            turns = [threads.submit(step_aside, aside)] if aside and others else []
            for engine in others if turns else self._engines:
                idle.put(engine)
            while waiting and not stops:
                task, engine = task_for(waiting.popleft()), next_in(idle, math.inf)
                assert engine
                turns.append(threads.submit(take_a_turn, task, engine))
            for turn in turns:
                result_of(turn)
        if stops:
            for engine in self._engines:
                engine.resume()
            raise next((cause for cause in stops if isinstance(cause, InternalError)), stops[0])
