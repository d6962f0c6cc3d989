"""What the program that runs an audit decides: the command, the library, or a pytest process."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..model.progress import Watcher


class Caller(NamedTuple):
    start: Path  # every path among the settings is from here
    watcher: Watcher = Watcher()
    restarts: int = 0  # how often an engine that fails is started again
    jobs: int | None = None  # in place of the setting
    python_path: Sequence[str] = ()


class Shard(NamedTuple):
    """One of so many even parts of an audit's questions."""

    number: int = 0
    of: int = 1
