"""What all sources that grade an engine's single answers have in common."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from ...solvers.rules import Seat
from ..ask.answers import Answer
from ..ask.questions import Questions
from ..ask.recipe import Recipe, ReplayResult
from ..engines.pool import Pool
from ..judge.definition import FAULTY, Grade
from ..judge.double_check import confirm
from ..judge.log import Log
from ..model.errors import Refusal
from ..model.finding import Finding
from ..model.progress import progress
from ..model.record import EngineResult, Report
from ..model.terms import Op, Position
from ..proof.describe import read_id
from ..proof.opening import Openings
from ..proof.prover import Example, Prover
from ..proof.ranking import findings
from ..proof.result import engine_result
from ..proof.start_values import add_values
from ..settings.caller import Caller, Shard
from ..settings.model import Settings
from ..truth import runs
from .late import LateFaults
from .other_seeds import errs_by_chance, varies
from .running import RunningEngine

DECISIONS_IN_A_LONG_AUDIT = 100_000_000  # it takes a minute or more to ask so many


class EngineSource(RunningEngine):
    def __init__(self, settings: Settings, pool: Pool, caller: Caller) -> None:
        super().__init__(settings, pool, caller)
        self._late = LateFaults()

    @abstractmethod
    def _ask(self, log: Log, shard: Shard) -> None: ...

    @abstractmethod
    def _ask_again(self, log: Log) -> None:
        """Repeat a sample in a fresh process, to see whether the engine is repeatable."""

    @abstractmethod
    def _prover(self, log: Log, seat: Seat) -> Prover: ...

    @abstractmethod
    def _try_alone(self, log: Log, findings: list[Finding]) -> None:
        """Note of each finding what else its fault depends on, if it does not come back alone."""

    @abstractmethod
    def _attempts(
        self, log: Log, recipe: Recipe, op: Op, seat: Seat, position: Position
    ) -> Iterator[bool]:
        """Ask again in ever wider context, and log the answers.

        After each attempt, yields True if the finding's whole request was sent.
        """

    def collect(self, log: Log, shard: Shard) -> None:
        with self._asking(log):
            self._ask(log, shard)

    def follow_up(self, log: Log) -> None:
        self._pool.failures.allow_no_more()  # from here on a restart would find nothing more
        if not (log.failure or log.first_failure):
            with self._asking(log):
                self._pool.close()
                self._ask_again(log)
                # An engine with a cache must forget the sample before `prove` asks it more.
                self._engine.close()
        log.failure = log.failure or log.first_failure

    def prove(self, log: Log, report: Report) -> Openings:
        with ThreadPoolExecutor() as threads:  # numpy and zlib let go of the interpreter
            provers = list(threads.map(partial(self._prover, log), self.settings.seats))
        starts = [start for prover in provers for start in prover.real_games()]
        openings = Openings(log, {prover.seat: prover.gets for prover in provers})
        examples = [example for prover in provers for example in prover.examples()]
        report.findings = findings({p.seat: p for p in provers}, examples, report.plan)
        with self._asking(log):
            self._try_alone(log, report.findings)
            self._pool.close()  # an engine that dies even now does not pass
        log.failure = log.failure or log.first_failure
        report.engine = engine_result(log, self.name, self.settings, openings, starts)
        report.engine.left_out = self._engine.left_out
        report.engine.late_faults = self._late.count()
        if not log.failure:
            add_values(starts, self._values(log.game), self._may_wait(report.engine))
        return openings

    def log_late_faults(self, log: Log, matters: Callable[[Answer], bool]) -> bool:
        if chosen := list(filter(matters, self._late.answers)):
            self._log_late(log, chosen)
            self._late.forget_what_is_logged(log)
        return bool(chosen)

    def measure_strength(self, log: Log, report: Report, always_sample: bool) -> None:
        from ..play.engine_player import EnginePlayer
        from ..strength.audit import strength_in_an_audit
        from ..strength.measure import add_the_value

        player, result = EnginePlayer(log.game, self._engine, log.seed), report.engine
        assert result is not None
        with (
            self._asking(log),
            progress("Scoring", None, "decisions", self._caller.shows_progress) as player.advance,
        ):
            result.strength, result.perfect_strength = strength_in_an_audit(
                log, report.findings, player, self.settings, always_sample
            )
            player.end_process()
            for strength in filter(None, (result.strength, result.perfect_strength)):
                add_the_value(
                    strength, self._values(log.game), self.settings, self._may_wait(result)
                )

    def _may_wait(self, result: EngineResult) -> bool:
        """A value that nobody asked for must not make a quick audit slow."""
        return self.settings.strength or result.decisions > DECISIONS_IN_A_LONG_AUDIT

    def is_random(self, log: Log, findings: list[Finding]) -> bool:
        is_seen, tried = False, (one for one in findings if self._answers_alone(one.question.op))
        with self._asking(log):
            is_seen = any(varies(log, self._engine, finding) for finding in tried)
            self._engine.close()
        return is_seen

    def _answers_alone(self, op: Op) -> bool:
        """An engine that keeps state needs its game for a decision, but not for a claim."""
        return op != "play" or not self.stateful

    def _errs_again(self, log: Log, finding: Finding) -> bool:
        """Whether the finding's question is answered wrongly when it is sent as in a replay."""
        game, question = log.game, finding.question
        board, state = game.locate(finding.position, finding.seat)
        states, round = np.array([state]), 0
        if not question.alone:
            states = np.flatnonzero(runs.mask_of(question.states, game.states.size))
            round = question.round
        questions, wanted = Questions(game, log.seed), [(board, states)]
        (batch,) = questions.ask(self._engine, finding.seat, wanted, [question.op], round)
        answers = self._late.hear(log, batch)
        there = (answers.states == state) | (batch.op == "price")
        return bool(answers.grades[there].max() >= FAULTY)

    def _log_late(self, log: Log, faults: list[Answer]) -> None:
        log.add({id(fault.batch): fault.batch for fault in faults}.values())  # each batch once

    def replay(self, log: Log, recipe: Recipe) -> ReplayResult:
        op, seat, position = read_id(recipe.id, log.game)
        if op not in self.ops:
            raise Refusal(f"{self.name} no longer has `{op}`")
        replayed = self._meet_again(log, recipe, op, seat, position)
        if replayed.ending not in ("right", "avoided", "not_judged"):
            return replayed
        if self._answers_alone(op) and errs_by_chance(log, self._engine, op, seat, position):
            return ReplayResult("right_by_chance")
        return replayed

    def _meet_again(
        self, log: Log, recipe: Recipe, op: Op, seat: Seat, position: Position
    ) -> ReplayResult:
        answer = None
        for only_in_request in self._attempts(log, recipe, op, seat, position):
            prover = self._prover(log, seat)
            if answer := prover.worst_at(op, position):
                confirm(log.game, answer)
            group = prover.group_at(op, position)
            # If a game no longer comes to the question, any other mistake in it counts.
            others = [] if answer else prover.examples()
            if group or others:
                now = prover.finding(Example(group, position) if group else others[0])
                return ReplayResult("wrong_in_request" if only_in_request else "wrong", now)
        if answer is None:
            return ReplayResult("avoided")
        return ReplayResult("not_judged" if answer.grade == Grade.NOT_JUDGED else "right")
