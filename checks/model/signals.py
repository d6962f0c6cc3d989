"""Ctrl-C, and the signals with which CI cancels a job, as one interrupt."""

import signal
import threading
import time
from collections.abc import Generator
from contextlib import contextmanager

# `timeout` and CI runners signal both a process and its group. The second must not cut short
# the report that the first has begun.
SECONDS_FOR_ONE_INTERRUPT = 3
# Windows has SIGBREAK, for Ctrl-Break, and no SIGHUP.
_ENDINGS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]


@contextmanager
def endings_as_interrupts() -> Generator[None]:
    last = -float("inf")

    def interrupt(*_: object) -> None:
        nonlocal last
        if time.monotonic() - last > SECONDS_FOR_ONE_INTERRUPT:
            last = time.monotonic()
            raise KeyboardInterrupt

    in_main_thread = threading.current_thread() is threading.main_thread()
    before = {
        ending: signal.signal(ending, interrupt)
        for ending in _ENDINGS
        if in_main_thread and signal.getsignal(ending) not in (signal.SIG_IGN, None)
    }
    try:
        yield
    finally:
        for ending, handler in before.items():  # once interrupted, the process is on its way out
            signal.signal(ending, signal.SIG_IGN if last > -float("inf") else handler)
