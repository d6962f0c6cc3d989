"""What a run says on standard error while it works: a bar on a terminal, and early notices."""

import sys
import time
from collections.abc import Callable, Generator
from contextlib import contextmanager, suppress
from threading import Lock

Advance = Callable[[int], object]
Notify = Callable[[str], object]
SECONDS_TO_NOTICE = 5
LONG_RUN = 180  # seconds


def ignore(_: object) -> None:
    pass


def to_stderr(notice: str) -> None:
    from tqdm import tqdm

    with suppress(OSError):
        tqdm.write(notice, sys.stderr)


@contextmanager
def progress(label: str, total: int | None, unit: str, show: bool = True) -> Generator[Advance]:
    if not (show and sys.stderr.isatty()):
        yield ignore
        return
    from tqdm import tqdm

    with tqdm(
        desc=label, total=total, unit=f" {unit}", unit_scale=True, leave=False, ncols=80, miniters=1
    ) as bar:
        yield bar.update


class Forecast:
    """Says once that a run will be long, and which value of an option would take a minute."""

    def __init__(self, notify: Notify, total: int | None, option: str, repeat: int = 1) -> None:
        self._notify, self._total, self._option, self._repeat = notify, total, option, repeat
        self._started, self._done, self._told, self._lock = time.monotonic(), 0, False, Lock()

    def watching(self, bar: Advance, workers: int = 1) -> Advance:
        """All the workers that share the run are taken to keep the pace of this one."""
        return lambda n: (bar(n), self.advance(n * workers, time.monotonic() - self._started))

    def advance(self, more: int, seconds: float) -> None:
        with self._lock:
            self._done += more
            if self._told or not self._done or seconds < SECONDS_TO_NOTICE:
                return
            pace = self._done / seconds
            if self._total and self._total / pace > LONG_RUN:
                length = f"At this pace the run takes about {_duration(self._total / pace)}."
            elif not self._total and seconds > LONG_RUN / 6:
                length = f"{self._done:,} decisions so far, of a total that depends on the answers."
            else:
                return
            self._told = True
        in_a_minute = max(int(float(f"{60 * pace / self._repeat:.2g}")), 1)
        self._notify(f"{length} {self._option} {in_a_minute} would take about a minute.")


def _duration(seconds: float) -> str:
    return f"{seconds / 60:.0f} minutes" if seconds < 2 * 3600 else f"{seconds / 3600:,.0f} hours"
