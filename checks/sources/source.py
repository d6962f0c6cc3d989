"""What every source of answers offers."""

from abc import ABC, abstractmethod
from typing import ClassVar

from ..ask.recipe import Recipe, Replayed
from ..judge.log import Log
from ..model.record import Coverage, Report
from ..model.terms import Op
from ..proof.opening import Openings
from ..settings.caller import Shard
from ..settings.model import Settings


class Source(ABC):
    # The settings that this source cannot honour, each with the message that refuses it.
    refuses: ClassVar[dict[str, str]]
    settings: Settings
    name: str  # of the engine or the table
    ops: list[Op]  # every kind of question that it has answers to
    stateful = False  # whether its engine remembers the game so far
    coverage: Coverage  # what this run asks of it

    @abstractmethod
    def collect(self, log: Log, shard: Shard) -> None:
        """Add the answers to the log. If that is cut short, those so far are in it."""

    def cancel(self) -> None:  # noqa: B027
        """From another thread: make `collect` fail soon."""

    def follow_up(self, log: Log) -> None:  # noqa: B027
        """Once all shards are in one log, ask what depends on all of it."""

    @abstractmethod
    def prove(self, log: Log, report: Report) -> Openings:
        """Fill in `report.findings` and `report.engine`. Returns the results from each start."""

    @abstractmethod
    def replay(self, log: Log, recipe: Recipe) -> Replayed:
        """Meet one finding again. The log is empty."""
