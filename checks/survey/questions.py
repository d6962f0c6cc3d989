"""From states to requests, and from the replies to a sheet."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...solvers.brute.table import Array
from ...solvers.rules import Seat
from ..engines.engine import Engine
from ..engines.protocol import Request, seed_for
from ..progress import Advance, unwatched
from ..report.record import Op
from ..states import Truth
from .sheet import Place, Sheet

_Batch = tuple[Array, list[int] | None, list[int] | None, bool | None]  # and mine, theirs, token
_THE_PRICE: _Batch = (np.zeros(1, np.intp), None, None, None)


@dataclass
class Questions:
    truth: Truth
    seed: int

    def blank_sheet(self, round: int, ops: list[Op], boards: int) -> Sheet:
        return Sheet(round, ops, boards, self.truth.purses.size)

    def fill(
        self,
        sheet: Sheet,
        engine: Engine,
        seat: Seat,
        boards: Array,
        wanted: Array,
        advance: Advance = unwatched,
    ) -> None:
        """Ask for the wanted states of each board. After a fault the sheet has what came before."""
        places: list[Place] = []
        requests: list[Request] = []
        names = self.truth.tree.names_of(boards)
        for row in np.flatnonzero(wanted.any(axis=1)).tolist():
            name = names[int(row)]
            batches = self._every_state if wanted[row].all() else self._batches(wanted[row])
            for op in sheet.ops:
                for states, mine, theirs, token in [_THE_PRICE] if op == "price" else batches:
                    seed = seed_for(self.seed, sheet.round, op, name, seat, int(states[0]))
                    places.append(Place(op, row, states))
                    requests.append(Request(0, op, name, seat, seed, mine, theirs, token))
        for at, reply in engine.ask(requests):
            sheet.enter(places[at], reply)
            if places[at].op == "play":
                advance(len(places[at].states))

    def ask_about(
        self, engine: Engine, op: Op, round: int, seat: Seat, board: int, states: Array | list[int]
    ) -> Sheet:
        """A sheet of one row."""
        sheet = self.blank_sheet(round, [op], 1)
        wanted = np.zeros((1, self.truth.purses.size), np.bool_)
        wanted[0, states] = True
        self.fill(sheet, engine, seat, np.array([board]), wanted)
        return sheet

    @cached_property
    def _every_state(self) -> list[_Batch]:
        return self._batches(np.ones(self.truth.purses.size, np.bool_))

    def _batches(self, wanted: Array) -> list[_Batch]:
        purses = self.truth.purses
        batches: list[_Batch] = []
        for holds, part in enumerate(wanted.reshape(-1, purses.pairs)):
            if part.any():
                states = np.flatnonzero(part) + holds * purses.pairs
                token = bool(holds) if self.truth.rules.has_token else None
                batches.append(
                    (states, purses.mine[states].tolist(), purses.theirs[states].tolist(), token)
                )
        return batches
