"""What every source of answers offers. The rest of an audit knows no more of one than this."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ...solvers.rules import Seat
from ..ask.script import Script
from ..judge.known import Known
from ..judge.log import Log
from ..judge.tally import DISTANCES, Group, Tally
from ..model.record import Coverage, EngineResult, Finding, GroupCount, Question, Spread, Unit
from ..model.terms import Kind, Op
from ..model.text import storable
from ..proof.opening import Opening
from ..proof.prover import Faults
from ..settings.host import Shard
from ..settings.model import Settings
from ..truth.game import SolvedGame


class Trials(NamedTuple):
    """One seat's faults, counted in units that are independent of one another."""

    unit: Unit
    units: int
    faults: dict[Kind, int]


class Proof(NamedTuple):
    """What a log comes to. The first two go into the report, and the rest is for the baseline."""

    engine: EngineResult
    findings: list[Finding]
    faults: Faults
    openings: Mapping[Seat, Opening] = {}
    trials: Mapping[Seat, Trials] = {}


class Recipe(NamedTuple):
    """How to meet a finding again."""

    id: str
    request: Question | None = None  # in which it was met
    script: Script | None = None  # or the live game


class Replayed(NamedTuple):
    engine: str
    now: Finding | None  # None if the answer is not wrong now
    not_judged: bool = False
    only_in_request: bool = False  # the engine is right when it is asked this question alone
    not_reached: bool = False  # the game no longer comes to the question


class Source(ABC):
    settings: Settings
    name: str  # of the engine or the table
    ops: list[Op]  # every kind of question that it has answers to
    coverage: Coverage  # what this run asks of it

    @abstractmethod
    def check(self) -> None:
        """Refuses options that do not go with this source."""

    @staticmethod
    def shards(settings: Settings, workers: int) -> int:
        """Into how many parts pytest may cut `collect`."""
        return 1

    def new_log(self, game: SolvedGame) -> Log:
        return Log(game, self.settings.seed)

    @abstractmethod
    def collect(self, log: Log, shard: Shard) -> None:
        """Add the answers to the log. If that is cut short, those so far are in it."""

    def follow_up(self, log: Log) -> None:  # noqa: B027
        """Once all shards are in one log, ask what depends on all of it."""

    @abstractmethod
    def prove(self, log: Log, known: Known | None) -> Proof: ...

    @abstractmethod
    def replay(self, game: SolvedGame, recipe: Recipe) -> Replayed: ...

    def _counted(self, faults: Faults, order: Iterable[Group], share: float) -> EngineResult:
        """The part of the report that follows from the counts alone."""
        settings, (log, known, tally) = self.settings, faults
        return EngineResult(
            name=self.name,
            engine=settings.engine and storable(settings.engine),
            cmd=settings.cmd and storable(settings.cmd),
            folder=settings.folder and storable(settings.folder),
            ops=self.coverage.questions,
            share_judged=share,
            claims=tally.claims,
            boards=None if "play" in self.ops else len(log.boards()),
            counts=tally.counts,
            groups=[
                GroupCount(g.seat, *g.cause, g.novelty if known else None, tally.groups[g])
                for g in order
            ],
            spread=_spread(tally, log.game.rules.cells),
        )


def _spread(tally: Tally, cells: int) -> Spread:
    columns = range(len(DISTANCES))
    return Spread(list(DISTANCES), [[tally.spread[m, c] for c in columns] for m in range(cells)])
