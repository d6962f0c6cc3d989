"""The scopes `all` and `boundary`: the states are chosen beforehand, and asked in batches."""

from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache, partial
from itertools import product
from math import ceil

import numpy as np

from ...solvers.rules import Seat
from ..ask.answers import Batch
from ..ask.questions import Questions, Wanted
from ..ask.selection import Selection, blocks
from ..engines.engine import Engine
from ..engines.pool import Pool
from ..judge.log import Log
from ..model.errors import Refusal
from ..model.progress import Advance, Forecast, Watcher, progress
from ..model.record import Coverage, Failure, Question
from ..model.referee import positions
from ..model.terms import RESULTS, Op, Position
from ..proof.claims import FromClaims
from ..proof.from_answers import FromAnswers
from ..proof.prover import Faults, Prover
from ..proof.recorded import Recorded, Unanswered
from ..settings.host import Shard
from ..settings.model import LIVE_GAMES, Settings, refuse_if
from ..settings.rules import most_states
from ..truth import runs
from ..truth.game import SolvedGame
from ..truth.results import Array
from .engine import NEEDS_PLAY, Attempt, EngineSource
from .source import Recipe

BOARDS_ASKED_AGAIN = 64  # at most, for each seat
PARTS_FOR_A_PROCESS = 4  # of the work, so that all processes finish at about the same time
QUESTIONS_IN_A_SHARD = 5000
MOST_SHARDS = 128  # unless there are workers for more
Choose = Callable[[Seat, Array], Wanted]  # the states to ask about, on some boards


class Sweep(EngineSource):
    def __init__(self, settings: Settings, pool: Pool, watcher: Watcher) -> None:
        super().__init__(settings, pool, watcher)
        self._selection = cache(partial(Selection, coverage=self.coverage))
        self._recorded = cache(lambda log, seat: Recorded(log, self._engine, seat))
        self._forecast: Forecast | None = None

    def check(self) -> None:
        settings, plays = self.settings, "play" in self.ops
        refuse_if(
            ((settings.names_a_start or settings.statistical) and not plays, NEEDS_PLAY),
            (settings.limit and not plays, "--limit counts decisions, so it needs `play`"),
            (self._engine.stateful, "the engine keeps state, so its scope must be live"),
            (settings.games != LIVE_GAMES, "--games goes with --scope live"),
        )

    @staticmethod
    def shards(settings: Settings, workers: int) -> int:
        most = len(settings.seats) * most_states(settings.rules)
        questions = min(settings.limit or most, most)
        by_work = min(questions // QUESTIONS_IN_A_SHARD, MOST_SHARDS)
        return min(max(by_work, PARTS_FOR_A_PROCESS * workers), questions)

    @staticmethod
    def states_asked(game: SolvedGame, run: Coverage) -> Callable[[Seat, int], Array] | None:
        wanted = Selection(game, run).wanted
        return lambda seat, board: dict(wanted(seat, np.array([board]))).get(board, np.arange(0))

    def follow_up(self, log: Log) -> None:
        super().follow_up(log)
        if log.tally().decisions < (self._planned(log.game) or 0) or not log.pages():
            log.failure = log.failure or Failure("Some of the planned questions have no answer.")
        if self.settings.stake is not None and not self._knows_whole_games(log.game):
            self._judge_real_games(log)

    def _ask(self, log: Log, shard: Shard) -> None:
        selection = self._selection(log.game)
        with self._progress(log.game) as advance:
            self._ask_in_blocks(log, selection.sizes, selection.wanted, shard, advance)

    def _planned(self, game: SolvedGame) -> int | None:
        """How many decisions there are to ask, if that is known beforehand."""
        return self._selection(game).total if "play" in self.ops else None

    def _knows_whole_games(self, game: SolvedGame) -> bool:
        return self._planned(game) == game.decisions * len(self.settings.seats)

    def _prover(self, faults: Faults, seat: Seat) -> Prover:
        if "play" not in self.ops:
            return FromClaims(faults, seat)
        starts = self._named_starts(faults.log.game, seat)
        return FromAnswers(faults, self._recorded(faults.log, seat), starts)

    @contextmanager
    def _progress(self, game: SolvedGame) -> Generator[Advance]:
        repeat, planned, plays = self.settings.repeat, self._planned(game), "play" in self.ops
        total, option = (
            planned and planned * repeat,
            "--limit" if planned else "--scope all --limit",
        )
        self._forecast = self._forecast or Forecast(self._watcher, total, option, repeat)
        with progress(
            "Asking", total, "decisions" if plays else "claims", self._watcher.bar
        ) as bar:
            yield self._forecast.watching(bar) if plays else bar

    def _ask_in_blocks(
        self, log: Log, sizes: Mapping[Seat, Array], choose: Choose, shard: Shard, advance: Advance
    ) -> None:
        """One process answers a block, and has its next one while those answers are graded."""
        questions = Questions(log.game, self.settings.seed)

        def ask(engine: Engine, block: tuple[Array, list[Batch]]) -> None:
            boards, answered = block
            for seat in self.settings.seats:
                wanted = choose(seat, boards)
                for round in range(self.settings.repeat):
                    answered += questions.ask(engine, seat, wanted, self.ops, round, advance)

        parts = PARTS_FOR_A_PROCESS * self._pool.size if self._pool.size > 1 else 1
        cut = blocks(log.game, np.array([*sizes.values()]), shard, parts)
        self._pool.share_out(((boards, []) for boards in cut), ask, lambda block: log.add(block[1]))

    def _asked(self, log: Log, seat: Seat) -> tuple[Array, Choose]:
        """The boards on which the seat is asked, and their states."""
        selection = self._selection(log.game)
        return np.flatnonzero(selection.sizes[seat]), selection.wanted

    def _sample(self, log: Log) -> list[tuple[Seat, Wanted]]:
        """Some boards of each layer, with layers and seats in the order opposite to the first."""
        game, limit = log.game, self.settings.limit
        most = min(BOARDS_ASKED_AGAIN, ceil(limit / 100)) if limit else BOARDS_ASKED_AGAIN
        layers = len(game.boards.layers) if "play" in self.ops else int(game.boards.marks.max()) + 1
        sample: list[tuple[Seat, Wanted]] = []
        for marks, seat in product(range(layers), self.settings.seats[::-1]):
            boards, choose = self._asked(log, seat)
            boards = boards[game.boards.marks[boards] == marks]
            step = max(ceil(len(boards) / max(most // layers, 1)), 1)
            sample.append((seat, choose(seat, boards[::-step][::-1])))
        return sample

    def _ask_again(self, log: Log) -> None:
        """Each part goes twice, so that an answer that depends on earlier calls shows."""
        questions, sample = Questions(log.game, self.settings.seed), self._sample(log)
        for seat, wanted in sample:
            for _ in range(2):
                again = questions.ask(self._engine, seat, wanted, self.ops)
                changed = [batch for batch in again if not batch.says_the_same(_first(log, batch))]
                log.repeatable &= not changed
                if not self.settings.statistical:  # which must count each state's answers alike
                    log.add(changed)
        if "play" in self.ops:
            log.asked_again = sum(len(states) for _, wanted in sample for _, states in wanted)

    def _judge_real_games(self, log: Log) -> None:
        """A game from the named start may meet a fault outside the scope. That must not pass."""
        game, faults = log.game, Faults.of(log)
        met: list[tuple[Seat, Position]] = []
        worse_than_known = False
        for prover in (self._prover(faults, seat) for seat in self.settings.seats):
            for start in self._real_games(game, prover):
                passed = positions(game.rules, start.game)
                met += [(start.seat, p) for p in (passed if start.game.forfeit else passed[:-1])]
                known = prover.gets[game.states.of(passed[0], start.seat)]
                worse_than_known |= RESULTS.index(start.game.result) < known
        for seat, position in met if worse_than_known else ():
            where, alone = game.locate(position, seat), self._recorded(log, seat).alone
            if not log.at(seat, "play", *where):
                with suppress(Unanswered):
                    log.add(alone(op, *where).batch for op in self.ops)

    def _attempts(
        self, game: SolvedGame, recipe: Recipe, op: Op, seat: Seat, position: Position
    ) -> Iterator[Attempt]:
        """The question alone, and then the whole request in which it was met."""
        if self._engine.stateful and op == "play":
            raise Refusal(f"{self.name} keeps state, so only a whole game can be replayed")
        board, state = game.locate(position, seat)
        questions, request = Questions(game, self.settings.seed), recipe.request
        whole = request and _states_of(request, game)
        if whole is not None and state not in whole:
            raise Refusal(
                f"the finding {recipe.id} is damaged: its request does not hold its state"
            )

        def asked(whom: Seat, states: Array) -> Log:
            log, round = self.new_log(game), request.round if request else 0
            log.add(questions.ask(self._engine, whom, [(board, states)], [op], round))
            return log

        yield Attempt(asked(seat, np.array([state])), position)
        if whole is not None:  # a random engine, or one with a cache, may need what came before
            self._engine.close()
            if seat == "O":
                asked("X", whole)
            yield Attempt(asked(seat, whole), position, only_in_request=True)


def _first(log: Log, again: Batch) -> Batch:
    """The log's first answers to the same request. If it has none, the audit is incomplete."""
    batches = log.on_board(again.seat, again.op, again.board)
    return next((batch for batch in batches if batch.states[0] == again.states[0]), again)


def _states_of(request: Question, game: SolvedGame) -> Array:
    try:
        return np.flatnonzero(runs.mask_of(request.states, game.states.size))
    except ValueError:
        return np.arange(0)
