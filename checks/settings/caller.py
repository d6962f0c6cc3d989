"""What the program that runs an audit decides: the command, the library, or a pytest process."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..model.overwriting import InUse
from ..model.progress import Notify, ignore


class Caller(NamedTuple):
    start: Path  # every path among the settings is from here
    shows_progress: bool = False
    notify: Notify = ignore
    keeps_report: bool = True  # keep a report with findings in .bidcheck/, unasked
    raises_interrupts: bool = False  # raise Ctrl-C again once the reports are written
    workers: int = 1  # that share the run
    restarts: int = 2  # of an engine that fails, in the whole audit. They only gather findings.
    python_path: Sequence[str] = ()
    in_use: InUse = ()  # the caller's own files, which no report may replace
    code: object = None  # the engine, if it is a Python object of the caller's


class Shard(NamedTuple):
    """One of so many even parts of an audit's questions."""

    number: int = 0
    of: int = 1
