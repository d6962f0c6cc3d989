"""Several processes of one engine, sharing out work."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import TypeVar

from .engine import Engine

Task = TypeVar("Task")


def share_out(
    engines: Sequence[Engine], work: Callable[[Engine, Task], None], tasks: Iterable[Task]
) -> None:
    """The first failure, or an interrupt, cancels every engine and is raised once all are still."""
    idle: SimpleQueue[Engine] = SimpleQueue()
    for engine in engines:
        idle.put(engine)
    failures: list[BaseException] = []

    def stop(failure: BaseException) -> None:
        failures.append(failure)
        for engine in engines:
            engine.cancel()

    def attempt(task: Task) -> None:
        engine = idle.get()
        try:
            if not failures:
                work(engine, task)
        except BaseException as failure:
            stop(failure)
        finally:
            idle.put(engine)

    with ThreadPoolExecutor(len(engines)) as threads:
        try:
            list(threads.map(attempt, tasks))
        except BaseException as interrupt:
            stop(interrupt)
    if failures:
        raise failures[0]
