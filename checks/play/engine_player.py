"""Any engine with `play`, as a player."""

from contextlib import suppress
from functools import cache
from random import Random

import numpy as np

from ...solvers.rules import Seat
from ..ask.answers import Answer
from ..ask.questions import Questions, StatesByBoard
from ..engines.engine import Engine
from ..engines.protocol import seed_for
from ..model.finding import Auction
from ..model.terms import Decision, Position
from ..truth.auctions import Auctions, Decisions
from ..truth.game import SolvedGame
from ..truth.results import Array
from .players import Choice, Choices, MustSample, ScoredPlayer

ANSWERS_COMPARED = 32  # at least, on each board, before an engine counts as deterministic


class EnginePlayer(ScoredPlayer):
    def __init__(self, game: SolvedGame, engine: Engine, seed: int) -> None:
        self.name, self.stateful = engine.name, engine.stateful
        self._game, self._engine, self._questions = game, engine, Questions(game, seed)
        self._repeats = cache(self._is_deterministic)

    def choices(self, seat: Seat, board: int, states: list[int]) -> list[Choices]:
        self.check_it_can_be_exact()
        first = self._ask(seat, board, states, 0)
        for round in range(-(-ANSWERS_COMPARED // len(states))):
            if self._ask(seat, board, states, -1 - round) != first:
                raise MustSample("since an engine is random")
        return first

    def check_it_can_be_exact(self) -> None:
        if self.stateful:
            raise MustSample("since an engine keeps state")

    def decisions(self, seat: Seat, wanted: StatesByBoard, round: int = 0) -> list[Decisions]:
        batches = self._questions.ask(self._engine, seat, wanted, ["play"], round, self.advance)
        said: dict[int, list[tuple[Array, ...]]] = {board: [] for board, _ in wanted}
        for batch in sorted(batches, key=lambda batch: batch.states.item(0)):
            said[batch.board].append(batch.codes)
        return [Decisions(*map(np.concatenate, zip(*some, strict=True))) for some in said.values()]

    def decide(self, seat: Seat, position: Position, round: int, own_rng: Random) -> Decision:
        board, state = self._game.locate(position, seat)
        wanted = [(board, self._game.states.all[state : state + 1])]
        (batch,) = self._questions.ask(self._engine, seat, wanted, ["play"], round, self.advance)
        return Answer(batch, 0).decision

    def choice(self, seat: Seat, board: int, state: int, round: int) -> Choices:
        return self._ask(seat, board, [state], round)[0]

    def repeats(self, seat: Seat, board: int, state: int) -> bool:
        return self._repeats(seat, board, state)

    def _is_deterministic(self, seat: Seat, board: int, state: int) -> bool:
        with suppress(MustSample):
            return bool(self.choices(seat, board, [state]))
        return False

    def begin(self, seat: Seat, start: Position, number: int) -> None:
        self._engine.new_game(seat, start, seed_for(self._questions.seed, "game", number))

    def tell(self, seat: Seat, auction: Auction, before: Position, after: Position) -> None:
        self._engine.on_auction(seat, auction, after)

    def end_process(self) -> None:
        self._engine.finish()

    def _ask(self, seat: Seat, board: int, states: list[int], round: int) -> list[Choices]:
        rising, places = np.unique(states, return_inverse=True)
        decisions = self.decisions(seat, [(board, rising)], round)[0].take(places)
        auctions = Auctions(self._game, seat, np.array([board]), np.array(states), decisions)
        bids, squares, spends = (part.tolist() for part in decisions)
        return [
            () if forfeit else (Choice(bid, bid, (square,), bool(spend)),)
            for forfeit, bid, square, spend in zip(
                auctions.forfeits_in_play.tolist(), bids, squares, spends, strict=True
            )
        ]
