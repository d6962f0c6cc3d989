"""From states to requests, and from the responses to batches of answers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...solvers.rules import Seat
from ..engines.engine import Engine
from ..engines.protocol import Request, seed_for
from ..model.progress import Advance, ignore
from ..model.terms import Op
from ..truth.game import SolvedGame
from ..truth.results import Array
from .answers import Batch

StatesByBoard = list[tuple[int, Array]]  # boards, each with the states to ask about
_Purses = tuple[Array, Sequence[int], Sequence[int], bool | None]  # states, mine, theirs, token
_NO_PURSES: _Purses = (np.zeros(1, np.intp), (), (), None)  # for a price


@dataclass
class Questions:
    game: SolvedGame
    seed: int

    def ask(
        self,
        engine: Engine,
        seat: Seat,
        wanted: Iterable[tuple[int, Array]],
        ops: Sequence[Op],
        round: int = 0,
        advance: Advance = ignore,
    ) -> Iterator[Batch]:
        """Yields the batches as they come, so that a caller keeps what came before a failure."""
        asked: list[tuple[Op, int, Array]] = []
        requests: list[Request] = []
        for board, states in wanted:
            name, whole = self.game.boards.names[board], len(states) == self.game.states.size
            by_token = self._every_state if whole else self._by_token(states)
            for op in ops:
                for some, mine, theirs, token in [_NO_PURSES] if op == "price" else by_token:
                    seed = seed_for(self.seed, round, op, name, seat, some.item(0))
                    asked.append((op, board, some))
                    requests.append(Request(op, name, seat, seed, mine, theirs, token))
        for number, response in engine.ask(requests, advance):
            yield Batch.of(seat, *asked[number], round, response)

    @cached_property
    def _every_state(self) -> list[_Purses]:
        return self._by_token(self.game.states.all)

    def _by_token(self, states: Array) -> list[_Purses]:
        """A request is about states with the token, or about states without it."""
        known = self.game.states
        parts: dict[bool | None, Array] = {None: states}
        if self.game.rules.has_token:
            parts = {False: states[states < known.pairs], True: states[states >= known.pairs]}
        return [
            (some, known.mine[some].tolist(), known.theirs[some].tolist(), token)
            for token, some in parts.items()
            if len(some)
        ]
