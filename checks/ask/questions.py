"""From states to requests, and from the responses to arrays of answers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...solvers.rules import Seat
from ..engines.engine import Engine
from ..engines.protocol import Pairs, Request, seed_for
from ..model.progress import Advance, unwatched
from ..model.terms import Op
from ..truth.game import SolvedGame
from ..truth.results import Array
from .answers import Answers, Place

_Batch = tuple[Array, Pairs | None, bool | None]  # states, their purses, and the token
_THE_PRICE: _Batch = (np.zeros(1, np.intp), None, None)


@dataclass
class Questions:
    game: SolvedGame
    seed: int

    def blank(self, round: int, ops: list[Op], boards: int) -> Answers:
        return Answers(round, ops, boards, self.game.states.size)

    def fill(
        self,
        answers: Answers,
        engine: Engine,
        seat: Seat,
        boards: Array,
        wanted: Array,
        advance: Advance = unwatched,
        ops: list[Op] | None = None,
    ) -> None:
        """Ask for the wanted states of each board. What came before a failure is kept."""
        places: list[Place] = []
        requests: list[Request] = []
        names, whole_rows = self.game.boards.names_of(boards), np.asarray(wanted.all(axis=1))
        for row in np.flatnonzero(wanted.any(axis=1)).tolist():
            name = names[int(row)]
            batches = self._every_state if whole_rows[row] else self._batches(wanted[row])
            for op in ops or answers.ops:
                for states, pairs, token in [_THE_PRICE] if op == "price" else batches:
                    seed = seed_for(self.seed, answers.round, op, name, seat, int(states[0]))
                    places.append(Place(op, row, states))
                    requests.append(Request(op, name, seat, seed, pairs, token))
        for at, response in engine.ask(requests, advance):
            answers.enter(places[at], response)

    def ask_about(
        self, engine: Engine, op: Op, round: int, seat: Seat, board: int, states: Array | list[int]
    ) -> Answers:
        """Answers of one row."""
        answers = self.blank(round, [op], 1)
        wanted = np.zeros((1, self.game.states.size), np.bool_)
        wanted[0, states] = True
        self.fill(answers, engine, seat, np.array([board]), wanted)
        return answers

    @cached_property
    def _every_state(self) -> list[_Batch]:
        return self._batches(np.ones(self.game.states.size, np.bool_))

    def _batches(self, wanted: Array) -> list[_Batch]:
        known = self.game.states
        batches: list[_Batch] = []
        for holds, part in enumerate(wanted.reshape(-1, known.pairs)):
            if part.any():
                states = np.flatnonzero(part) + holds * known.pairs
                token = bool(holds) if self.game.rules.has_token else None
                pairs = Pairs.of(known.mine[states].tolist(), known.theirs[states].tolist())
                batches.append((states, pairs, token))
        return batches
