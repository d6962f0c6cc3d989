"""What the program that runs an audit decides: the command, the library, or a pytest process."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..model.progress import Notify, unwatched

MOST_RESTARTS = 2  # in a whole audit. They only serve to gather more findings.


class Caller(NamedTuple):
    start: Path  # every path among the settings is from here
    shows_progress: bool = False
    notify: Notify = unwatched
    keeps_report: bool = True  # one with findings, even if none is asked for
    raises_interrupts: bool = False  # once the reports are written
    workers: int = 1  # that share the run
    restarts: int = MOST_RESTARTS  # of an engine that fails, by all workers together
    jobs: int | None = None  # in place of the setting
    python_path: Sequence[str] = ()


class Shard(NamedTuple):
    """One of so many even parts of an audit's questions."""

    number: int = 0
    of: int = 1
