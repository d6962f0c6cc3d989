"""What all sources that ask a running engine have in common."""

from abc import abstractmethod
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

import numpy as np

from ...solvers.rules import Seat
from ..ask.answers import Answer, Answers, Batch
from ..ask.questions import Questions
from ..ask.recipe import Recipe, Replayed
from ..engines.names import by_likeness
from ..engines.pool import Pool
from ..judge.definition import FAULTY, Grade
from ..judge.double_check import confirm
from ..judge.grading import grade
from ..judge.log import Log
from ..model.errors import Refusal
from ..model.record import Failure, Finding, Report, noting_failure
from ..model.terms import Op, Position
from ..proof.describe import read_id
from ..proof.opening import Openings
from ..proof.prover import Example, Prover
from ..proof.ranking import findings
from ..proof.result import engine_result
from ..settings.caller import Caller, Shard
from ..settings.model import Settings
from ..truth import runs
from ..truth.results import Array
from .source import Source

SEEDS_TRIED, STATES_TRIED = 30, 32  # to see whether an engine is random


class EngineSource(Source):
    can_be_sharded = False  # whether pytest may cut `collect` into parts

    def __init__(self, settings: Settings, pool: Pool, caller: Caller) -> None:
        self.settings, self._pool, self._caller = settings, pool, caller
        self._engine, self.name, self.ops = pool.first, pool.first.name, pool.first.ops
        self.coverage, self.stateful = settings.coverage(self.ops), pool.first.stateful
        self._late: list[Answer] = []  # the faults that `prove` has heard and the log does not have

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

    def cancel(self) -> None:
        self._pool.cancel()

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
        report.engine.left_out = by_likeness(self._engine.unused)
        report.engine.late_faults = len(set(map(_question_of, self._late)))
        return openings

    def log_late_faults(self, log: Log, matters: Callable[[Answer], bool]) -> bool:
        if chosen := list(filter(matters, self._late)):
            self._log_late(log, chosen)
            self._forget_what_is_logged(log)
        return bool(chosen)

    def is_random(self, log: Log, findings: list[Finding]) -> bool:
        questions, varies = Questions(log.game, log.seed), False

        def answers_to(finding: Finding) -> Iterator[Answer]:
            seat, op = finding.seat, finding.question.op
            board, state = log.game.locate(finding.position, seat)
            wanted = [(board, np.array([state]))]
            yield from log.at(seat, op, board, state)
            for round in range(SEEDS_TRIED):
                (batch,) = questions.ask(self._engine, seat, wanted, [op], round)
                yield Answer(batch, 0)

        with self._asking(log):  # an engine that keeps state cannot be asked a question by itself
            answers = () if self.stateful else map(answers_to, findings)
            varies = any(len({answer.value for answer in some}) > 1 for some in answers)
            self._engine.close()
        return varies

    def _hear_late(self, log: Log, batch: Batch) -> Answers:
        """Grade what `prove` has asked for, and keep each fault that is worse than the log's."""
        batch.late = True
        grade(log.game, answers := Answers([batch]))
        logged = log.on_board(batch.seat, batch.op, batch.board)
        same_request = (one for one in logged if np.array_equal(one.states, batch.states))
        if not any(map(batch.says_the_same, same_request)):
            faults = (answers[row] for row in np.flatnonzero(answers.grades >= FAULTY).tolist())
            self._late += (fault for fault in faults if _is_worse_than_logged(log, fault))
        return answers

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
        answers = self._hear_late(log, batch)
        there = (answers.states == state) | (batch.op == "price")
        return bool(answers.grades[there].max() >= FAULTY)

    def _forget_what_is_logged(self, log: Log) -> None:
        self._late = [fault for fault in self._late if _is_worse_than_logged(log, fault)]

    def _log_late(self, log: Log, faults: list[Answer]) -> None:
        log.add({id(fault.batch): fault.batch for fault in faults}.values())  # each batch once

    def replay(self, log: Log, recipe: Recipe) -> Replayed:
        op, seat, position = read_id(recipe.id, log.game)
        if op not in self.ops:
            raise Refusal(f"{self.name} no longer has `{op}`")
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
                return Replayed(now, only_in_request=only_in_request)
        not_judged = answer is not None and answer.grade == Grade.NOT_JUDGED
        by_chance = not self.stateful and self._errs_by_chance(log, op, seat, position)
        return Replayed(None, not_judged, not_reached=answer is None, errs_by_chance=by_chance)

    def _errs_by_chance(self, log: Log, op: Op, seat: Seat, position: Position) -> bool:
        """Whether some state of the board gets a right answer with one seed, and a wrong one with
        another. A change to such an engine moves its faults, and mends none."""
        game, (board, state) = log.game, log.game.locate(position, seat)
        some = np.union1d(game.states.all[:: game.states.size // STATES_TRIED + 1], [state])
        questions, faulty = Questions(game, log.seed), list[Array]()
        for round in range(SEEDS_TRIED):
            heard = questions.ask(self._engine, seat, [(board, some)], [op], round)
            grade(game, answers := Answers(sorted(heard, key=lambda batch: batch.states[0])))
            faulty.append(answers.grades >= FAULTY)
        return bool((np.any(faulty, axis=0) != np.all(faulty, axis=0)).any())

    @contextmanager
    def _asking(self, log: Log) -> Generator[None]:
        """Notes in the log how the engine behaves."""
        failures = self._pool.failures
        restarts = failures.restarts
        with noting_failure(log):
            yield
        if log.failure:  # it may be in the middle of a request
            self._engine.cancel()
            self._engine.resume()
        log.restarts += failures.restarts - restarts
        log.first_failure = log.first_failure or (failures.first and Failure.of(failures.first))


def _is_worse_than_logged(log: Log, answer: Answer) -> bool:
    return all(logged.grade < answer.grade for logged in log.at(*_question_of(answer)))


def _question_of(answer: Answer) -> tuple[Seat, Op, int, int]:
    return answer.batch.seat, answer.batch.op, answer.batch.board, answer.state
