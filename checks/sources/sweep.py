"""The scopes `all` and `boundary`: the states are chosen beforehand, and asked in batches."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import product
from math import ceil

import numpy as np

from ...solvers.rules import SEATS, Seat
from ..ask.answers import Answer, Batch
from ..ask.questions import Questions, StatesByBoard
from ..ask.recipe import Recipe
from ..ask.selection import Selection, blocks
from ..engines.engine import Engine
from ..engines.pool import Pool
from ..judge.log import Log
from ..model.errors import EngineFailure, Refusal
from ..model.failure import Failure
from ..model.finding import Finding
from ..model.progress import Forecast, progress
from ..model.referee import positions
from ..model.terms import RESULTS, Op, Position
from ..proof.from_answers import FromAnswers, Unanswered
from ..proof.prover import Prover
from ..settings.caller import Caller, Shard
from ..settings.model import Settings
from ..truth import runs
from ..truth.results import Array
from .engine import EngineSource

BOARDS_ASKED_AGAIN = 64  # at most, for each seat
PARTS_FOR_A_PROCESS = 4  # of the work, so that all processes finish at about the same time
Choose = Callable[[Seat, Array], StatesByBoard]  # the states to ask about, on some boards


class Sweep(EngineSource):
    can_be_sharded = True

    def __init__(self, settings: Settings, pool: Pool, caller: Caller) -> None:
        super().__init__(settings, pool, caller)
        self._selection = cache(partial(Selection, coverage=self.coverage))
        self._alone, self._failed_alone = cache(self._ask_alone), set[Seat]()
        self._forecast = cache(partial(Forecast, caller.notify, repeat=settings.repeat))
        self._again: list[Batch] = []  # the answers of the second asking

    def follow_up(self, log: Log) -> None:
        if not (log.failure or (log.pages() and log.tally().decisions >= self._planned(log))):
            log.failure = Failure("Some of the planned questions have no answer.")
        super().follow_up(log)
        if self.settings.stake is not None and not log.knows_whole_games():
            self._judge_real_games(log)

    def _ask(self, log: Log, shard: Shard) -> None:
        """One process answers a block, and has its next one while those answers are graded."""
        questions, repeat, pool = Questions(log.game, log.seed), self.settings.repeat, self._pool
        total, unit = self._planned(log) * repeat or None, "decisions" if log.plays else "claims"
        workers = self._caller.workers if self.can_be_sharded else 1
        parts = PARTS_FOR_A_PROCESS * pool.size if pool.size > 1 else 1
        # If the questions are known beforehand, the second asking need not wait for the first.
        aside = partial(self._ask_sample, log) if total else None

        def task_for(choose: Choose, boards: Array) -> Callable[[Engine], Iterator[Batch]]:
            return partial(ask, {seat: choose(seat, boards) for seat in self.settings.seats})

        def ask(wanted: dict[Seat, StatesByBoard], engine: Engine) -> Iterator[Batch]:
            for seat, round in product(wanted, range(repeat)):
                yield from questions.ask(engine, seat, wanted[seat], self.ops, round, advance)

        with progress("Asking", total, unit, self._caller.shows_progress) as bar:
            forecast = self._forecast(total, "--limit" if total else "--scope all --limit")
            advance = forecast.watching(bar, workers) if log.plays else bar
            for sizes, choose in self._passes(log):
                cut = blocks(log.game, sizes, shard, parts)
                pool.share_out(cut, partial(task_for, choose), log.add, aside)

    def _prover(self, log: Log, seat: Seat) -> Prover:
        return FromAnswers(log, seat, partial(self._alone, log)) if log.plays else Prover(log, seat)

    def _planned(self, log: Log) -> int:
        """How many decisions there are to ask. 0 if that is not known beforehand."""
        return self._selection(log.game).total if log.plays else 0

    def _passes(self, log: Log) -> Iterator[tuple[Array, Choose]]:
        """By seat and board, how many states to ask, and which. A pass waits for the last one."""
        selection = self._selection(log.game)
        yield np.array([*selection.sizes.values()]), selection.wanted

    def _asked(self, log: Log, seat: Seat) -> tuple[Array, Choose]:
        """The boards on which the seat is asked, and their states."""
        selection = self._selection(log.game)
        return np.flatnonzero(selection.sizes[seat]), selection.wanted

    def _ask_sample(self, log: Log, engine: Engine) -> None:
        """Ask about some boards twice more, in the opposite order, to show any memory of calls."""
        game, limit, questions = log.game, self.settings.limit, Questions(log.game, log.seed)
        most = min(BOARDS_ASKED_AGAIN, ceil(limit / 100)) if limit else BOARDS_ASKED_AGAIN
        layers = len(game.boards.layers) if log.plays else int(game.boards.marks.max()) + 1
        try:
            for marks, seat in product(range(layers), self.settings.seats[::-1]):
                boards, choose = self._asked(log, seat)
                boards = boards[game.boards.marks[boards] == marks]
                step = max(ceil(len(boards) / max(most // layers, 1)), 1)
                wanted = choose(seat, boards[::-step][::-1])
                for _ in range(2):
                    self._again += questions.ask(engine, seat, wanted, self.ops)
        except EngineFailure as failure:  # the first asking may still go on
            self._pool.failures.note(failure)

    def _ask_again(self, log: Log) -> None:
        if not self._again:
            self._ask_sample(log, self._engine)
        changed = [batch for batch in self._again if not batch.says_the_same(_first(log, batch))]
        log.add(changed)
        log.asked_again = sum(len(b.states) for b in self._again if b.op == "play") // 2
        log.repeatable = not changed

    def _ask_alone(self, log: Log, seat: Seat, op: Op, board: int, state: int) -> Answer:
        """One question by itself. Once the engine fails on one, that seat is asked no more."""
        if seat not in self._failed_alone:
            questions, wanted = Questions(log.game, log.seed), [(board, np.array([state]))]
            try:
                (batch,) = questions.ask(self._engine, seat, wanted, [op])
                self._late.hear(log, batch)
                return Answer(batch, 0)
            except (EngineFailure, Refusal) as failure:
                self._failed_alone.add(seat)
                log.failure = log.failure or Failure.of(failure)
        raise Unanswered

    def _try_alone(self, log: Log, findings: list[Finding]) -> None:
        """A new process is started only where the engine may have a memory of earlier calls."""
        self._engine.close()  # a cache must forget the lone questions before whole requests come
        for finding in () if log.failure else findings:
            question = finding.question
            if log.repeatable and (question.alone or self._errs_again(log, finding)):
                continue
            if log.repeatable or question.alone:
                self._engine.close()
                if self._errs_again(log, finding):
                    continue
            question.depends_on = "chance_or_calls"

    def _judge_real_games(self, log: Log) -> None:
        """A game from the named start may meet a fault outside the scope. That must not pass."""
        game = log.game
        met: dict[Seat, list[Position]] = {seat: [] for seat in self.settings.seats}
        worse_than_known = False
        for prover in (self._prover(log, seat) for seat in self.settings.seats):
            for start in prover.real_games():
                passed = positions(game.rules, start.game)
                met[start.seat] += passed if start.game.forfeit else passed[:-1]
                known = prover.gets[game.states.of(passed[0], start.seat)]
                worse_than_known |= RESULTS.index(start.game.result) < known
        for seat in met if worse_than_known else ():
            for where in (game.locate(position, seat) for position in met[seat]):
                if not log.at(seat, "play", *where):
                    with suppress(Unanswered):
                        log.add(self._alone(log, seat, op, *where).batch for op in self.ops)
        self._late.forget_what_is_logged(log)

    def _attempts(
        self, log: Log, recipe: Recipe, op: Op, seat: Seat, position: Position
    ) -> Iterator[bool]:
        """The question alone, and then the whole request in which it was met."""
        if not self._answers_alone(op):
            raise Refusal(f"{self.name} keeps state, so only a whole game can be replayed")
        (board, state), request = log.game.locate(position, seat), recipe.request
        whole = alone = np.array([state])
        if request:
            whole = np.arange(0)
            with suppress(ValueError):
                whole = np.flatnonzero(runs.mask_of(request.states, log.game.states.size))
        if state not in whole:
            raise Refusal(
                f"the finding {recipe.id} is damaged: its request does not hold its state"
            )
        questions, round = Questions(log.game, log.seed), request.round if request else 0
        log.add(questions.ask(self._engine, seat, [(board, alone)], [op], round))
        yield False
        if request:  # a random engine, or one with a cache, may need what came before
            self._engine.close()
            for whom in SEATS[: SEATS.index(seat) + 1]:
                log.add(questions.ask(self._engine, whom, [(board, whole)], [op], round))
            yield True


def _first(log: Log, again: Batch) -> Batch:
    """The log's first answers to the same request."""
    batches = log.on_board(again.seat, again.op, again.board)
    return next(batch for batch in batches if batch.states[0] == again.states[0])
