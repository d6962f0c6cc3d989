"""An examination by live games: they are played first, and then their decisions are judged."""

from collections import Counter, defaultdict
from itertools import zip_longest

import numpy as np

from ...solvers.rules import Seat
from ..ask.answers import Answers, Place
from ..ask.live import Live, Played
from ..ask.scope import Block
from ..engines.protocol import Response
from ..engines.values import RAISED
from ..judge.definition import FAULTY
from ..judge.store import Entry
from ..model.errors import EngineFailure, OwnFault
from ..model.progress import Forecast, progress
from ..model.terms import WIN, Kind
from ..proof.examples import SeatFaults
from ..proof.live import LiveProof
from .examination import Deliver, Examination

GAMES_PLAYED_AGAIN = 40
# By row and state, each different answer.
Given = dict[tuple[int, int], dict[tuple[int, ...], Response]]


class LiveExamination(Examination):
    def run(self, shard: int | None, deliver: Deliver) -> None:
        self.pool.failures.allow_no_more()  # a fresh process would not know the game so far
        total = self.settings.games
        try:
            with progress("Playing", total, "games", self._watcher.bar) as bar:
                forecast = Forecast(self._watcher._replace(workers=1), total, "--games")
                advance = forecast.watching(bar)
                for played in Live(self.game, self.settings, self.pool.first).games(total):
                    self.played.append(played)
                    advance(1)
            self.pool.first.finish_telling()
        except KeyboardInterrupt:
            self.pool.first.cancel()
            self.pool.first.resume()
            self._judge_games(deliver, claims=False)
            raise
        except EngineFailure:
            self._judge_games(deliver, claims=False)
            raise
        self._judge_games(deliver, claims=True)

    def ask_again(self) -> tuple[int, bool]:
        """Play the first games again, in a fresh process. Any that went otherwise is judged too."""
        self.pool.close()
        first = self.played[:GAMES_PLAYED_AGAIN]
        again = list(Live(self.game, self.settings, self.pool.first).games(len(first)))
        self.pool.first.finish_telling()
        changed = [
            new for old, new in zip(first, again, strict=True) if _course(old) != _course(new)
        ]
        if changed and self.settings.compare == "states":
            self.played += changed
            self._judge_games(self.store.put, claims=True)
        return sum(len(played.steps) for played in again), not changed

    def proof(self, seat: Seat) -> SeatFaults:
        return LiveProof(self.game, self.scope, self.store, self.tally, self.played, seat)

    def counted(self, seat: Seat) -> tuple[int, dict[Kind, int]]:
        """The decisions of one game hang together, so a game counts once for each kind."""
        own = [played for played in self.played if played.seat == seat]
        kinds: Counter[Kind] = Counter()
        for played in own:
            kinds.update(
                {self._kind(played, at) for at, step in enumerate(played.steps) if step.slips}
            )
        for (whose, cause, _), count in self.tally.groups.items():  # claims belong to no game
            if whose == seat and cause.op != "play":
                kinds[cause.kind] = min(kinds[cause.kind] + count, len(own))
        return len(own), dict(kinds)

    def _kind(self, played: Played, at: int) -> Kind:
        step = played.steps[at]
        if at == len(played.auctions):
            return "error" if step.decision.bid == RAISED else "illegal"
        return "win_lost" if self.game.guarantee(step.position, played.seat) == WIN else "draw_lost"

    def _judge_games(self, deliver: Deliver, *, claims: bool) -> None:
        given: dict[tuple[int, Seat], Given] = defaultdict(lambda: defaultdict(dict))
        slips: set[tuple[Seat, int, int]] = set()
        for played in self.played:
            for step in played.steps:
                board, state = self.game.locate(step.position, played.seat)
                block, row = self.scope.place_of(board)
                different = given[block.number, played.seat][row, state]
                different[tuple(step.response.codes())] = step.response
                if step.slips:
                    slips.add((played.seat, board, state))
        for (number, seat), in_block in given.items():
            block = self.scope.blocks[number]
            answered = self._as_rounds(block, seat, in_block, claims)
            rounds = [self._judge.grade(block, seat, answers) for answers in answered]
            judged, tally = self._judge.count(block, seat, rounds)
            grades = judged.worst["play"].grades
            for row, state in in_block:
                if (grades[row, state] >= FAULTY) != ((seat, block.boards[row], state) in slips):
                    raise OwnFault(
                        "the judge and the opponent of the live games differ on a decision"
                    )
            deliver(Entry.of(block, seat, judged, tally))

    def _as_rounds(self, block: Block, seat: Seat, given: Given, claims: bool) -> list[Answers]:
        """The n-th different answer in a state goes into the n-th round."""
        ops, rounds = self.pool.first.ops, list[Answers]()
        for responses in zip_longest(*(different.values() for different in given.values())):
            rounds.append(self.questions.blank(0, ops, len(block.boards)))
            for (row, state), response in zip(given, responses, strict=True):
                if response:
                    rounds[-1].enter(Place("play", row, np.array([state])), response)
        if claims and ops != ["play"]:
            seen = rounds[0].asked("play")
            self.questions.fill(rounds[0], self.pool.first, seat, block.boards, seen, ops=ops[1:])
        return rounds


def _course(played: Played) -> list[object]:
    return [(step.position, step.decision) for step in played.steps]
