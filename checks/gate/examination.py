"""Asks an engine all that the scope covers, block by block, and judges each block as it comes."""

from collections.abc import Callable
from functools import partial
from itertools import groupby, product
from math import ceil
from threading import Lock
from typing import NamedTuple

import numpy as np

from ...solvers.rules import Seat
from ..ask.answers import Answers
from ..ask.live import Played
from ..ask.questions import Questions
from ..ask.scope import Block, Scope
from ..engines.engine import Engine
from ..engines.pool import Pool
from ..judge.blocks import Judge
from ..judge.grading import Graded
from ..judge.store import Entry, Store
from ..judge.tally import Tally
from ..model.progress import Advance, Forecast, Watcher, progress
from ..model.terms import Kind, Position
from ..proof.claims import ClaimsProof
from ..proof.examples import SeatFaults
from ..proof.findings import SeatProof
from ..settings.model import Settings
from ..truth.game import SolvedGame
from .baseline import Baseline

BOARDS_ASKED_AGAIN = 64  # at most, for each seat
Deliver = Callable[[Entry], None]


class _Answered(NamedTuple):
    """A block between asking and judging."""

    block: Block
    by_seat: dict[Seat, list[Answers]]  # a round each


class Examination:
    def __init__(
        self,
        game: SolvedGame,
        settings: Settings,
        pool: Pool,
        baseline: Baseline | None,
        watcher: Watcher,
        shards: int,
    ) -> None:
        self.game, self.settings, self.pool, self.baseline = game, settings, pool, baseline
        self.scope = Scope(game, settings, plays="play" in pool.first.ops, shards=shards)
        self._watcher = watcher
        self.questions = Questions(game, settings.seed)
        self.store = Store()
        self._judge = Judge(game, baseline.grades if baseline else None, settings.seed)
        self._following = Lock()
        self._total = self.scope.planned and self.scope.planned * settings.repeat
        option = "--limit" if self._total else "--scope all --limit"
        self._forecast = Forecast(watcher, self._total, option, settings.repeat)
        self.played: list[Played] = []  # live games

    @property
    def tally(self) -> Tally:
        return Tally.of(self.game.rules.cells, self.store.tallies())

    def run(self, shard: int | None, deliver: Deliver) -> None:
        """Raises the first failure that ends the asking. All answers so far are delivered."""
        scope = self.scope
        stages = [[block for block in scope.blocks if shard in (None, block.shard)]]
        if scope.follows_games:
            stages = [layer[::-1] for layer in scope.layers[::-1]]
        unit = "decisions" if scope.plays else "claims"
        with progress("Asking", self._total, unit, self._watcher.bar) as bar:
            advance = self._forecast.watching(bar) if scope.plays else bar
            ask, judge = partial(self._ask, advance), partial(self._judge_block, deliver)
            for blocks in stages:
                self.pool.share_out((_Answered(block, {}) for block in blocks), ask, judge)

    def ask_again(self) -> tuple[int, bool]:
        """Repeat a sample of the requests: how many decisions, and whether nothing changed.

        It goes twice to one fresh process, with boards and seats in the other order, so that an
        answer that depends on earlier calls shows. One that did change is judged like any other.
        """
        self.pool.close()
        limit = self.settings.limit
        most = min(BOARDS_ASKED_AGAIN, ceil(limit / 100)) if limit else BOARDS_ASKED_AGAIN
        samples: list[tuple[Seat, list[int]]] = []
        each = max(most // len(self.scope.layers), 1)
        for layer, seat in product(self.scope.layers[::-1], self.scope.seats[::-1]):
            asked = np.concatenate([self.store.boards(block, seat) for block in layer])
            sample = asked[:: -max(ceil(len(asked) / each), 1)].tolist()
            for _, boards in groupby(sample, lambda board: self.scope.place_of(board)[0].number):
                samples.append((seat, list(boards)))
        again = [self._ask_again(seat, boards) for seat, boards in samples]
        return sum(count for count, _ in again), all(same for _, same in again)

    def _ask_again(self, seat: Seat, boards: list[int]) -> tuple[int, bool]:
        block, _ = self.scope.place_of(boards[0])
        rounds = self.store.get(block, seat).rounds
        first, rows = rounds[0].answers, np.searchsorted(block.boards, boards)
        wanted = first.states_asked(self.game.states.size)
        wanted[~np.isin(block.boards, boards)] = False
        changed: list[Graded] = []
        for _ in range(2):
            again = self.questions.blank(first.round, first.ops, len(wanted))
            self.questions.fill(again, self.pool.first, seat, block.boards, wanted)
            if not all(again.same_row(first, row) for row in rows.tolist()):
                changed.append(self._judge.grade(block, seat, again))
        if changed and self.settings.compare == "states":  # else it would count twice
            self._keep(block, seat, rounds + changed)
        return int(wanted.sum()) * self.scope.plays, not changed

    def ask_also(self, seat: Seat, position: Position) -> None:
        """Judge one more decision, unless it has been asked for."""
        board, state = self.game.locate(position, seat)
        block, row = self.scope.place_of(board)
        rounds = self.store.get(block, seat).rounds
        if not any(graded.answers.asked("play")[row, state] for graded in rounds):
            answers = self.questions.blank(0, self.pool.first.ops, len(block.boards))
            wanted = answers.asked("play")
            wanted[row, state] = True
            self.questions.fill(answers, self.pool.first, seat, block.boards, wanted)
            self._keep(block, seat, [*rounds, self._judge.grade(block, seat, answers)])

    def proof(self, seat: Seat) -> SeatFaults:
        if not self.scope.plays:
            return ClaimsProof(self.game, self.scope, self.store, self.tally, seat)
        return SeatProof(self.questions, self.scope, self.store, self.tally, self.pool.first, seat)

    def counted(self, seat: Seat) -> tuple[int, dict[Kind, int]]:
        """How many decisions a seat was asked, and its faults by kind."""
        own = Tally.of(self.game.rules.cells, self.store.tallies(seat))
        return own.decisions, {kind: count for kind, count in own.counts.items() if count}

    def drop_baseline(self) -> None:
        """Count everything again as if there were none."""
        self.baseline, self._judge = None, Judge(self.game, None, self.settings.seed)
        for block in self.scope.blocks:
            for seat in self.scope.seats:
                self._keep(block, seat, self.store.get(block, seat).rounds)

    def _keep(self, block: Block, seat: Seat, rounds: list[Graded]) -> None:
        self.store.put(Entry.of(block, seat, *self._judge.count(block, seat, rounds)))

    def _ask(self, advance: Advance, engine: Engine, answered: _Answered) -> None:
        block, by_seat = answered
        for seat in self.scope.seats:
            wanted = self.scope.wanted(block, seat)
            rounds = by_seat[seat] = []
            for round in range(self.settings.repeat) if wanted.any() else ():
                rounds.append(self.questions.blank(round, self.pool.first.ops, len(block.boards)))
                self.questions.fill(rounds[-1], engine, seat, block.boards, wanted, advance)

    def _judge_block(self, deliver: Deliver, answered: _Answered) -> None:
        block, by_seat = answered
        for seat in list(by_seat):
            rounds = [self._judge.grade(block, seat, answers) for answers in by_seat.pop(seat)]
            deliver(Entry.of(block, seat, *self._judge.count(block, seat, rounds)))
            for answers, _ in rounds if self.scope.follows_games else ():
                with self._following:
                    self.scope.reach[seat].follow(block.boards, answers.decisions)
