"""What each seat is proved to expect at least, from the last mark backwards: its floor.

Where the guarantees meet, they are the floors. Elsewhere the solver proposes a mix for each seat,
and the floor is what the checker finds that it secures. A state's value lies between the seat's
floor and 1 less the other's.
"""

from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...solvers.rules import OTHER, SEATS, Seat
from ..model.progress import Advance
from ..model.terms import WIN
from ..model.threads import usable_cores
from ..truth.game import SolvedGame
from ..truth.results import ONE, Array, distinct
from .mixes import LaterScores

UNSOLVED = -1


@dataclass(eq=False)
class FloorRow:
    """The floors of some boards that are alike in every state that is solved."""

    board: int  # one of them
    floors: Array  # X's and O's, by state as X sees it


class Floors:
    def __init__(self, game: SolvedGame, check: Callable[[FloorRow], object] | None = None) -> None:
        """`check` sees each row that is solved."""
        self.game, self._check = game, check
        self._rows: dict[int, FloorRow] = {}
        self._by_guarantees: dict[tuple[bytes, ...], FloorRow] = {}

    def __getitem__(self, board: int) -> FloorRow:
        if board not in self._rows:
            self._rows[board] = self._from_guarantees(board)
        return self._rows[board]

    def solve(self, board: int, states: Array, advance: Advance) -> None:
        """Those states of a board, as X sees them, and all that can follow them."""
        following = self.states_after(states)
        with ThreadPoolExecutor(usable_cores()) as threads:  # the compiled loops run at once
            for layer in reversed(self.layers_from(board)):
                groups = self._alike(layer, following)
                rows = threads.map(partial(self._solved, following), [g[0] for g in groups])
                for boards, row in zip(groups, rows, strict=True):
                    self._rows |= dict.fromkeys(boards, row)
                    advance(len(boards))
                advance(len(layer) - sum(map(len, groups)))

    def layers_from(self, board: int) -> list[Array]:
        """The open boards that can follow one, itself first."""
        boards, layers = self.game.boards, [np.array([board])]
        while layers[-1].size:
            made = distinct(np.hstack([boards.moves(seat, layers[-1]) for seat in SEATS]))[0]
            layers.append(made[boards.is_open[made]])
        return layers[:-1]

    def later(self, board: int) -> dict[Seat, LaterScores]:
        """Each seat's floors once the board's auction is over, by state as that seat sees it."""
        return {seat: self._later(board, seat) for seat in SEATS}

    def has_later(self, board: int, states: Array) -> bool:
        """Whether all is solved that those states lead to."""
        rows, after = self._after(board, "X") | self._after(board, "O"), self.states_after(states)
        return not any((row.floors[0, after] == UNSOLVED).any() for row in rows)

    def _later(self, board: int, seat: Seat) -> LaterScores:
        """The winner takes its best square. A state that is not solved counts as lost."""
        own = SEATS.index(seat)
        won = np.max([row.floors[own] for row in self._after(board, seat)], axis=0)
        lost = np.min([row.floors[own] for row in self._after(board, OTHER[seat])], axis=0)
        as_seen = self.game.states.all if seat == "X" else self.game.states.as_other_sees
        return LaterScores(np.maximum(won, 0)[as_seen], np.maximum(lost, 0)[as_seen])

    def _after(self, board: int, seat: Seat) -> frozenset[FloorRow]:
        boards = self.game.boards
        return frozenset(self[made] for _, made in boards.children(boards.names[board], seat))

    def _alike(self, layer: Array, states: Array) -> list[list[int]]:
        """The boards with something left to solve, in groups that have the same auctions."""
        by_rows: dict[object, list[int]] = defaultdict(list)
        for board in layer.tolist():
            by_rows[self[board], self._after(board, "X"), self._after(board, "O")].append(board)
        by_floors: dict[object, list[int]] = defaultdict(list)
        mirrored = self.game.states.as_other_sees[states]
        for boards in by_rows.values():
            if ((row := self[boards[0]]).floors[0, states] == UNSOLVED).any():
                x, o = map(np.array, self.later(boards[0]).values())
                by_floors[row, x[:, states].tobytes(), o[:, mirrored].tobytes()] += boards
        return list(by_floors.values())

    def _solved(self, states: Array, board: int) -> FloorRow:
        from .proposals import Proposals  # only now is numba needed

        row = FloorRow(board, self[board].floors.copy())
        states = states[row.floors[0, states] == UNSOLVED]
        row.floors[:, states] = Proposals(self.game, self.later(board)).floors(states)
        if self._check:
            self._check(row)
        return row

    def states_after(self, states: Array) -> Array:
        """Coins that go to the bank never come back."""
        known = self.game.states
        if not known.to_bank:
            return known.all
        most_theirs = np.full(known.pot + 1, -1)
        np.maximum.at(most_theirs, known.mine[states], known.theirs[states])
        most_theirs = np.maximum.accumulate(most_theirs[::-1])[::-1]
        return np.flatnonzero(known.theirs <= most_theirs[known.mine])

    def _from_guarantees(self, board: int) -> FloorRow:
        x, o = (self.game.guarantees[seat] for seat in SEATS)
        if (key := (x.on(board), o.on(board))) not in self._by_guarantees:
            sure = np.array([x[board], o[board][self.game.states.as_other_sees]], np.int32)
            floors = np.where(sure.sum(axis=0) == WIN, sure * (ONE // WIN), UNSOLVED)
            self._by_guarantees[key] = FloorRow(board, floors)
        return self._by_guarantees[key]
