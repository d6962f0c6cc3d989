"""Work in a thread that Ctrl-C need not wait for, as it would for one of an executor's."""

import os
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import TypeVar

Output = TypeVar("Output")


def usable_cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return usable or 1


def meanwhile(work: Callable[..., Output], *arguments: object) -> Future[Output]:
    future = Future[Output]()

    def run() -> None:
        try:
            future.set_result(work(*arguments))
        except Exception as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future
