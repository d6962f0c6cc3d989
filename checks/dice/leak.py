"""A leak is a decision by which an engine that shows its dice gives value away.

The search follows the best opponent from a start, always into the outcome that costs the engine
most. Of the decisions on that way it takes the one whose own loss, times its chance, is largest.
Chances are floats here, since they decide no verdict.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...solvers.rules import OTHER, Seat
from ..model.auction import free_squares, legal_bids, marked, ways
from ..model.terms import Decision, Op, Position
from ..truth.results import ONE
from ..values.checker import MixedAuctions
from ..values.mixes import LaterScores, Mixes
from ..values.values import Values
from .scores import AGAINST_BEST, DiceScores


class Leak(NamedTuple):
    op: Op
    position: Position  # for `place`, once the auction is paid for
    worth: float  # with the best decision
    gets: float  # with the engine's, and best play after it
    reply: int | None = None  # the bid that holds a mix to that


class _Outcome(NamedTuple):
    chance: float
    paid: Position
    is_won: bool
    after: Position | None  # None if the engine names no free square


class LeakSearch:
    def __init__(self, values: Values, scores: DiceScores) -> None:
        self._values, self._scores, self._strategy = values, scores, scores.strategy
        self._game = values.game
        self._seat: Seat = scores.strategy.seat

    def worst_leak(self, start: Position) -> Leak:
        return max(self._leaks(start, 1), key=lambda one: one[0] * (one[1].worth - one[1].gets))[1]

    def _leaks(self, position: Position, chance: float) -> Iterator[tuple[float, Leak]]:
        worth = self._value(position)
        if not (weights := self._strategy.weights(position)):
            yield chance, Leak("bids", position, worth, 0)
            return
        best_after = self._values.later(position, self._seat)
        reply, gets = self._best_reply(position, weights, best_after)
        yield chance, Leak("bids", position, worth, gets, reply)

        def cost(one: _Outcome) -> float:
            state = self._game.states.of(one.paid, self._seat)
            worth = (best_after.won if one.is_won else best_after.lost).item(state) / ONE
            return one.chance * (worth - self._score(one.after))

        if not (costliest := max(self._outcomes(position, weights), key=cost, default=None)):
            return
        share, paid, is_won, after = costliest
        if is_won:
            worth = best_after.won.item(self._game.states.of(paid, self._seat)) / ONE
            yield chance * share, Leak("place", paid, worth, self._value(after) if after else 0)
        if after and self._game.boards.goes_on(after.board):
            yield from self._leaks(after, chance * share)

    def _outcomes(self, position: Position, weights: list[float]) -> Iterator[_Outcome]:
        """Against the reply of an opponent who knows how the engine goes on."""
        rules = self._game.rules
        seat: Seat = self._seat
        boards = np.array([self._game.boards.numbers[position.board]])
        won, lost = self._scores.won(boards)[AGAINST_BEST], self._scores.lost(boards)[AGAINST_BEST]
        reply, _ = self._best_reply(position, weights, LaterScores(won, lost.min(axis=1)))
        settled = sum(
            weight
            for bid, weight in enumerate(weights)
            if ways(rules, position, seat, Decision(bid, 0), reply)
        )
        for bid in (bid for bid in legal_bids(rules, len(weights) - 1) if weights[bid]):
            may_go = ways(rules, position, seat, Decision(bid, 0), reply)
            found = [self._placed(weights[bid] / settled, paid, w == seat) for w, paid in may_go]
            if rules.tosses:
                yield from (one._replace(chance=one.chance / len(found)) for one in found)
            else:
                yield from sorted(found, key=lambda one: self._score(one.after))[:1]

    def _placed(self, chance: float, paid: Position, is_won: bool) -> _Outcome:
        if is_won:
            square = self._strategy.square(paid)
            after = None if square is None else marked(paid, self._seat, square)
        else:
            made = (marked(paid, OTHER[self._seat], one) for one in free_squares(paid.board))
            after = min(made, key=self._score)
        return _Outcome(chance, paid, is_won, after)

    def _best_reply(
        self, position: Position, weights: list[float], later: LaterScores
    ) -> tuple[int, float]:
        states = np.array([self._game.states.of(position, self._seat)])
        auctions = MixedAuctions(self._game, self._seat, Mixes.of(states, np.array([weights])))
        (by_reply,) = np.where(auctions.is_reply, auctions.by_reply(later).expected, ONE + 1)
        return int(by_reply.argmin()), int(by_reply.min()) / ONE

    def _value(self, position: Position) -> float:
        return float(self._values.bounds(position, self._seat).middle)

    def _score(self, position: Position | None) -> float:
        if position is None:
            return 0
        board, state = self._game.locate(position, self._seat)
        return self._scores.on("best", board).item(state) / ONE
