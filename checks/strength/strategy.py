"""A player's decision in every state that its own games can reach, against any opponent."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ...solvers.rules import Seat
from ..ask.questions import StatesByBoard
from ..ask.reach import Reach
from ..model.terms import Decision, Position
from ..truth.auctions import Auctions, Decisions
from ..truth.game import SolvedGame
from ..truth.results import STATES_AT_ONCE, Array

Decide = Callable[
    [Seat, StatesByBoard], list[Decisions]
]  # for each board, the decisions in its states


class OnBoard(NamedTuple):
    states: Array  # rising
    made: Decisions

    def at(self, some: Array) -> Decisions:
        return self.made.take(self.states.searchsorted(some))

    def joined(self, other: "OnBoard") -> "OnBoard":
        states = np.concatenate([self.states, other.states])
        made = Decisions(*map(np.concatenate, zip(self.made, other.made, strict=True)))
        return OnBoard(np.sort(states), made.take(states.argsort()))


class Strategy:
    def __init__(
        self,
        game: SolvedGame,
        seat: Seat,
        starts: Array,
        decide: Decide,
        also: Reach | None = None,
    ) -> None:
        """The games begin at the `starts`, and `also` in any of some more states."""
        self.game, self.starts = game, starts
        self.seat: Seat = seat
        self.reach = reach = Reach(game, seat, starts, unknown_ties=True)
        if also:
            reach.include(also)
        self.by_board: dict[int, OnBoard] = {}
        self.forfeits = False  # whether some decision is illegal, or an error
        self.layers: list[StatesByBoard] = []
        self.parts: list[list[int]] = []  # boards of one layer each, the emptiest first
        step = max(STATES_AT_ONCE // game.states.size, 1)
        for layer in game.boards.layers:
            boards: list[int] = layer[reach.sizes(layer) > 0].tolist()
            wanted = [(board, reach.states(board)) for board in boards]
            self.layers.append(wanted)
            for (board, states), made in zip(wanted, decide(seat, wanted), strict=True):
                self.by_board[board] = OnBoard(states, made)
            for part in (boards[first : first + step] for first in range(0, len(boards), step)):
                self.parts.append(part)
                reach.follow(auctions := self.auctions(part))
                self.forfeits |= bool(auctions.forfeits_in_play.any())

    def extended_to(self, more_states: Reach, decide: Decide) -> "Strategy":
        """This strategy, with the player's decisions from each of some more states on."""

        def known_or_new(seat: Seat, wanted: StatesByBoard) -> list[Decisions]:
            on, unknown = dict(self.by_board), list[tuple[int, Array]]()
            for board, states in wanted:
                if (new := states[~self.reach.arises(board, states)]).size:
                    unknown.append((board, new))
            for (board, states), made in zip(unknown, decide(seat, unknown), strict=True):
                more = OnBoard(states, made)
                on[board] = on[board].joined(more) if board in on else more
            return [on[board].at(states) for board, states in wanted]

        return Strategy(self.game, self.seat, self.starts, known_or_new, also=more_states)

    def auctions(self, boards: list[int]) -> Auctions:
        """Those of all states that arise on some boards of one layer."""
        states, made = zip(*map(self.by_board.__getitem__, boards), strict=True)
        decisions = Decisions(*map(np.concatenate, zip(*made, strict=True)))
        by_state = np.repeat(boards, list(map(len, states)))
        return Auctions(self.game, self.seat, by_state, np.concatenate(states), decisions)

    def forwards(self) -> Iterator[Auctions]:
        return map(self.auctions, self.parts)

    def backwards(self) -> Iterator[Auctions]:
        return map(self.auctions, reversed(self.parts))

    def decision(self, position: Position) -> Decision:
        board, state = self.game.locate(position, self.seat)
        return self.by_board[board].at(np.array([state])).at(0)
