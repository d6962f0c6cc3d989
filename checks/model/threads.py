"""Work in threads, and waiting for it, such that Ctrl-C is heard at once."""

import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from queue import Empty, SimpleQueue
from threading import Thread
from typing import TypeVar

Output = TypeVar("Output")
# On Windows, Ctrl-C does not wake a thread that waits. So a long wait is made of short ones.
LONGEST_WAIT = 0.1  # seconds


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def in_a_thread(work: Callable[..., Output], *arguments: object) -> Future[Output]:
    """In a thread that is not waited for at exit, as an executor's would be."""
    future = Future[Output]()

    def run() -> None:
        try:
            future.set_result(work(*arguments))
        except Exception as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future


def next_in(
    queue: SimpleQueue[Output], seconds: float, gives_up: Callable[[], object] = lambda: False
) -> Output | None:
    """None once the time is up, or `gives_up` says so."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return queue.get(timeout=min(seconds, LONGEST_WAIT))
        except Empty:
            seconds = deadline - time.monotonic()
            if seconds <= 0 or gives_up():
                return None


def result_of(future: Future[Output]) -> Output:
    while not future.done():
        wait([future], LONGEST_WAIT)
    return future.result()
