"""What every source of answers offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar

from ..ask.answers import Answer
from ..ask.recipe import Recipe, ReplayResult
from ..judge.log import Log
from ..model.coverage import Coverage
from ..model.finding import Finding
from ..model.record import Report
from ..model.terms import Op
from ..proof.opening import Openings
from ..settings.caller import Shard
from ..settings.model import Settings


class Source(ABC):
    # The settings that this source cannot honour, each with the message that refuses it.
    refuses: ClassVar[dict[str, str]] = {}
    settings: Settings
    name: str  # of the engine or the table
    ops: list[Op]  # every kind of question that it has answers to
    stateful = False  # whether its engine remembers the game so far
    coverage: Coverage  # what this run asks of it
    asks_as_version_2 = False  # a baseline of that version sets it, to meet the same games again

    def refusals(self) -> list[tuple[object, str]]:
        """Each is a condition, and the reason for refusing the audit if it holds."""
        usual = Settings()
        return [
            (getattr(self.settings, name) != getattr(usual, name), why)
            for name, why in self.refuses.items()
        ]

    @abstractmethod
    def collect(self, log: Log, shard: Shard) -> None:
        """Add the answers to the log. If that is cut short, those so far are in it."""

    def cancel(self) -> None:  # noqa: B027
        """From another thread: make `collect` fail soon."""

    def follow_up(self, log: Log) -> None:  # noqa: B027
        """Once all shards are in one log, ask the questions that depend on the whole log."""

    @abstractmethod
    def prove(self, log: Log, report: Report) -> Openings:
        """Fill in `report.findings` and `report.engine`. Returns the results from each start."""

    def log_late_faults(self, log: Log, matters: Callable[[Answer], bool]) -> bool:
        """`prove` may ask more. Add its faulty answers that matter to the log. True if any do."""
        return False

    def measure_strength(self, log: Log, report: Report, always_sample: bool) -> None:
        """Add the scores to `report.engine`. Only a source that plays is asked to."""
        raise NotImplementedError

    def is_random(self, log: Log, findings: list[Finding]) -> bool:
        """Whether the question of some finding is seen to get other answers under other seeds."""
        return False

    @abstractmethod
    def replay(self, log: Log, recipe: Recipe) -> ReplayResult:
        """Meet one finding again. The log is empty."""
