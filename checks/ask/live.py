"""Whole games from the empty board, in order, with the engine told of each auction."""

from collections.abc import Iterator, Sequence
from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np

from ...solvers.rules import Seat
from ..engines.engine import Engine
from ..engines.protocol import Request, seed_for
from ..model.finding import Auction
from ..model.history import History, Turn, play_on
from ..model.terms import RESULTS, WIN, Kind, Position, holders
from ..settings.model import Settings
from ..truth.boards import EMPTY_BOARD
from ..truth.game import SolvedGame
from .answers import Answer, Batch
from .opponent import Opponent
from .replies import Replies

SHARE_NEAR_THRESHOLDS = 0.75
OFFSETS = (0, 0, 0, 0, 1, 1, 2, 3, 5, -1)  # from a threshold, in the engine's own coins


class PlayedGame(NamedTuple):
    number: int
    seat: Seat
    history: History
    answers: list[Answer]  # one for each turn

    @property
    def result(self) -> int:
        return RESULTS.index(self.history.result(self.seat))

    def kind_of_mistake(self, game: SolvedGame, at: int) -> Kind:
        if not self.history.turns[at].auction:
            return "error" if self.answers[at].raised else "illegal"
        could_win = game.guarantee(self.history.positions[at], self.seat) == WIN
        return "win_lost" if could_win else "draw_lost"

    def best_guarantee(self, game: SolvedGame) -> int:
        """The most that the engine could force at any of its turns."""
        asked = self.history.positions[: len(self.answers)]
        return max(game.guarantee(position, self.seat) for position in asked)


class LiveRunner:
    def __init__(
        self, game: SolvedGame, settings: Settings, engine: Engine, takes_ties: bool
    ) -> None:
        self._game, self._settings, self._engine = game, settings, engine
        self._opponent = Opponent(game, remembers=not settings.statistical, takes_ties=takes_ties)
        self._thresholds = cache(self._opening_thresholds)

    def games(self, count: int) -> Iterator[PlayedGame]:
        """The first games of the audit. A seed gives an engine the same ones, if it plays alike."""
        seats = self._settings.seats
        for number in range(count):
            seat, rng = seats[number % len(seats)], Random(f"{self._settings.seed} {number}")
            yield self.play(number, seat, self._start(seat, rng))

    def play(
        self, number: int, seat: Seat, start: Position, script: Sequence[Auction] = ()
    ) -> PlayedGame:
        """The opponent keeps to the `script` for as long as the engine does."""
        rng, answers = Random(f"{self._settings.seed} {number} replies"), list[Answer]()

        def next_turn(history: History) -> Turn:
            done = len(history.turns)
            answers.append(self._ask(history.end, seat, self._seed(number, done)))
            on_script = done < len(script) and history.auctions == script[:done]
            replies = Replies(self._game, seat, history.end, answers[-1].decision)
            scripted = script[done] if on_script else None
            return self._opponent.reply(replies, bool(history.mistakes), scripted, rng)

        def tell(auction: Auction, before: Position, after: Position) -> None:
            self._engine.on_auction(seat, auction, after)

        self._engine.new_game(seat, start, self._seed(number))
        history = History.at(self._game.rules, start)
        history = play_on(history, next_turn, tell)
        return PlayedGame(number, seat, history, answers)

    def lead(
        self, number: int, seat: Seat, positions: Sequence[Position], script: Sequence[Auction]
    ) -> Answer:
        """The engine's decision after the script's auctions. It is told those whatever it bids."""
        self._engine.new_game(seat, positions[0], self._seed(number))
        for done, auction in enumerate(script):
            self._ask(positions[done], seat, self._seed(number, done))
            self._engine.on_auction(seat, auction, positions[done + 1])
        return self._ask(positions[-1], seat, self._seed(number, len(script)))

    def _ask(self, position: Position, seat: Seat, seed: int) -> Answer:
        mine, theirs = position.purses(seat)
        token = position.token and position.token == seat
        request = Request("play", position.board, seat, seed, [mine], [theirs], token)
        ((_, response),) = self._engine.ask([request])
        board, state = self._game.locate(position, seat)
        states = self._game.states.all[state : state + 1]
        return Answer(Batch.of(seat, "play", board, states, 0, response), 0)

    def _seed(self, *where: int) -> int:
        return seed_for(self._settings.seed, "live", *where)

    def _start(self, seat: Seat, rng: Random) -> Position:
        rules, stake = self._game.rules, self._settings.stake
        token = rng.choice(holders(rules, self._settings.token))
        if stake is not None:
            return Position.start(rules, "X", stake, token)
        purse, thresholds = rng.randint(0, rules.pot), self._thresholds(seat, token)
        if thresholds and rng.random() < SHARE_NEAR_THRESHOLDS:
            purse = min(max(rng.choice(thresholds) + rng.choice(OFFSETS), 0), rules.pot)
        return Position.start(rules, seat, purse, token)

    def _opening_thresholds(self, seat: Seat, token: Seat | None) -> list[int]:
        """The seat's purses at which its guarantee on the empty board changes."""
        game = self._game
        states = game.states.by_purse(seat, token, game.rules.pot)
        return (np.flatnonzero(np.diff(game.guarantees[seat][EMPTY_BOARD][states])) + 1).tolist()
