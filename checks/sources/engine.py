"""What all sources that ask a running engine have in common."""

from abc import abstractmethod
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

from msgspec.structs import replace

from ...solvers.rules import OTHER, SEATS, Seat
from ..engines.pool import Pool
from ..judge.definition import Grade
from ..judge.double_check import confirm
from ..judge.known import Known
from ..judge.log import Log
from ..model.errors import Refusal
from ..model.progress import Watcher
from ..model.record import Coverage, EngineResult, Failure, Start, noting_failure
from ..model.terms import RESULTS, Op, Position
from ..model.text import storable
from ..proof.describe import read_id
from ..proof.opening import Opening, stakes
from ..proof.patterns import patterns
from ..proof.prover import Example, Faults, Prover
from ..proof.ranking import findings
from ..settings.host import Shard
from ..settings.model import Settings
from ..truth.boards import EMPTY_BOARD
from ..truth.game import SolvedGame
from ..truth.results import Array
from .source import Proof, Recipe, Replayed, Source, Trials

NEEDS_PLAY = "whole games, --stake, --token and --compare counts need `play`"


class Attempt(NamedTuple):
    """One try at meeting a finding again."""

    log: Log
    position: Position  # where to look for the fault
    only_in_request: bool = False
    not_reached: bool = False


class EngineSource(Source):
    def __init__(self, settings: Settings, pool: Pool, watcher: Watcher) -> None:
        self.settings, self._pool, self._watcher = settings, pool, watcher
        self._engine = pool.first
        self.name, self.ops = pool.first.name, pool.first.ops
        self.coverage = settings.coverage(self.ops)

    @staticmethod
    def states_asked(game: SolvedGame, run: Coverage) -> Callable[[Seat, int], Array] | None:
        """By seat and board, what such a run asks. None if that depends on the answers."""
        return None

    @abstractmethod
    def _ask(self, log: Log, shard: Shard) -> None: ...

    @abstractmethod
    def _ask_again(self, log: Log) -> None:
        """Repeat a sample in a fresh process, to see whether the engine is repeatable."""

    @abstractmethod
    def _prover(self, faults: Faults, seat: Seat) -> Prover: ...

    @abstractmethod
    def _attempts(
        self, game: SolvedGame, recipe: Recipe, op: Op, seat: Seat, position: Position
    ) -> Iterator[Attempt]: ...

    def _knows_whole_games(self, game: SolvedGame) -> bool:
        """Whether every decision is asked that can arise from the starts."""
        return False

    def _starts(self, game: SolvedGame, seat: Seat) -> Array:
        """The states of the empty board of which the report's `opening` speaks."""
        return game.states.starts(seat)

    def _trials(self, log: Log, seat: Seat) -> Trials:
        tally = log.tally(seat=seat)
        return Trials("decision", tally.decisions, {k: n for k, n in tally.counts.items() if n})

    def collect(self, log: Log, shard: Shard) -> None:
        with self._asking(log):
            self._ask(log, shard)

    def follow_up(self, log: Log) -> None:
        self._pool.failures.allow_no_more()  # from here on a restart would find nothing more
        if not log.failure:
            with self._asking(log):
                self._pool.close()
                self._ask_again(log)

    def prove(self, log: Log, known: Known | None) -> Proof:
        game, seats, faults = log.game, self.settings.seats, Faults.of(log, known)
        whole = not log.failure and self._knows_whole_games(game)
        with ThreadPoolExecutor(len(seats)) as threads:  # numpy and zlib let go of the interpreter
            provers = {p.seat: p for p in threads.map(lambda s: self._prover(faults, s), seats)}
        starts = [start for prover in provers.values() for start in self._real_games(game, prover)]
        openings: dict[Seat, Opening] = {}
        examples: list[Example] = []
        for seat, prover in provers.items():
            opening = Opening.of(game, seat, self._starts(game, seat), prover.gets, known, whole)
            openings[seat] = opening
            examples += prover.examples(opening.newly_beaten, opening.gets_less)
        found = findings(provers, examples, self.settings.plan, with_baseline=bool(known))
        with self._asking(log):
            self._pool.close()  # an engine that dies even now does not pass
        engine = replace(self._result(faults, openings, whole), starts=starts)
        return Proof(engine, found, faults, openings, {s: self._trials(log, s) for s in seats})

    def replay(self, game: SolvedGame, recipe: Recipe) -> Replayed:
        op, seat, position = read_id(recipe.id, game)
        if op not in self.ops:
            raise Refusal(f"{self.name} no longer has `{op}`")
        now, not_judged, attempt = None, False, None
        for attempt in self._attempts(game, recipe, op, seat, position):
            prover = self._prover(Faults.of(attempt.log), seat)
            if group := prover.group_at(op, attempt.position):
                now = prover.finding(Example(group, attempt.position))
                return Replayed(self.name, now, only_in_request=attempt.only_in_request)
            if answer := prover.worst_at(op, attempt.position):
                confirm(game, answer)
                not_judged |= answer.grade == Grade.NOT_JUDGED
        return Replayed(
            self.name, None, not_judged, not_reached=bool(attempt and attempt.not_reached)
        )

    @contextmanager
    def _asking(self, log: Log) -> Generator[None]:
        """Notes how the engine behaves. If it fails even once, it does not pass."""
        failures = self._pool.failures
        restarts = failures.restarts
        with noting_failure(log):
            try:
                yield
            except KeyboardInterrupt:  # it may be in the middle of a request
                self._engine.cancel()
                self._engine.resume()
                raise
        log.restarts += failures.restarts - restarts
        if failures.first and not log.failure:
            log.failure = Failure.of(failures.first)

    def _named_starts(self, game: SolvedGame, seat: Seat) -> Array:
        """The states in which the engine's real games begin: all, unless the user names some."""
        return game.states.starts(seat, self.settings.stake, self.settings.token)

    def _real_games(self, game: SolvedGame, prover: Prover) -> Iterator[Start]:
        """The worst game from each start with the stake that the user named."""
        seat = prover.seat
        for state in () if self.settings.stake is None else self._named_starts(game, seat):
            start = game.position(seat, EMPTY_BOARD, int(state))
            if played := prover.worst_game(start):
                own, other = (RESULTS[game.guarantee(start, s)] for s in (seat, OTHER[seat]))
                yield Start(seat, own, other, played)

    def _result(self, faults: Faults, openings: dict[Seat, Opening], whole: bool) -> EngineResult:
        log, tally, game = faults.log, faults.tally, faults.log.game
        possible = len(SEATS) * game.decisions
        share = (tally.decisions - tally.not_judged) / possible
        if "play" not in self.ops:
            on_a_board = sum(1 if op == "price" else game.states.size for op in self.ops)
            share = tally.claims / (len(SEATS) * game.boards.size * on_a_board)

        def beaten(token: Seat | None) -> dict[Seat, list[int]]:
            return stakes(game, openings, lambda opening: opening.beaten, token)

        return replace(
            self._counted(faults, sorted(tally.groups), share),
            python=self.settings.python and storable(self.settings.python),
            decisions=tally.decisions,
            not_judged=tally.not_judged,
            at_stake=tally.at_stake,
            possible=possible,
            opening=beaten(None),
            opening_by_token={t: beaten(t) for t in SEATS} if game.rules.has_token else None,
            opening_complete=whole and not game.rules.ties_unknown,
            loses_from=stakes(game, openings, lambda opening: opening.lost),
            asked_again=log.asked_again,
            repeatable=log.repeatable,
            restarts=log.restarts,
            patterns=patterns(faults, self.settings.seats, plays="play" in self.ops),
        )
