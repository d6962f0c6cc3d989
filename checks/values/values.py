"""A state's value: what a seat can expect if both draw their bids at random as well as can be.

A win scores 1 and a draw 1/2. The winner of an auction picks its square after the bids are shown,
and ties without end are a draw.
"""

from fractions import Fraction
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from ...solvers.rules import OTHER, SEATS, Seat
from ..model.auction import chooser
from ..model.errors import Refusal
from ..model.progress import progress
from ..model.terms import WIN, Position
from ..truth.boards import EMPTY_BOARD
from ..truth.game import SolvedGame
from ..truth.results import ONE, Array
from .cross_check import check
from .floors import UNSOLVED, FloorRow, Floors
from .limits import why_no_value
from .mixes import LaterScores, Mix

# Each solve walks the boards that can follow. Once many small ones have walked the whole game so
# many times over, one solve of everything with that many coins is cheaper than more of them.
WALKS_BEFORE_SOLVING_ALL = 4


class Bounds(NamedTuple):
    low: Fraction
    high: Fraction

    @property
    def middle(self) -> Fraction:
        return (self.low + self.high) / 2


class Values:
    """Nothing is solved until a state that needs chance is asked about."""

    def __init__(self, game: SolvedGame, shows_progress: bool = False) -> None:
        self.game, self._shows_progress = game, shows_progress
        self._floors, self._boards_walked = Floors(game, partial(check, game)), 0
        self._mix, self._later = lru_cache(1 << 17)(self._mix_in), lru_cache(16)(self._later_on)

    def bounds(self, position: Position, seat: Seat) -> Bounds:
        row, state = self._solved(position)
        floors = dict(zip(SEATS, row.floors[:, state].tolist(), strict=True))
        return Bounds(Fraction(floors[seat], ONE), 1 - Fraction(floors[OTHER[seat]], ONE))

    def mix(self, position: Position, seat: Seat, may_concede: bool = True) -> Mix:
        """A best one in a state that needs chance, or the best of those that concede no tie."""
        may_concede |= chooser(self.game.rules, position.token) != seat  # then it has no choice
        return self._mix(*self._solved(position), seat, may_concede)

    def square(self, paid: Position, seat: Seat) -> int:
        """The best for a seat that has won the auction. Of equals, the best at other stakes."""
        made = self.game.boards.children(paid.board, seat)
        sure, state = self.game.guarantees[seat], self.game.states.of(paid, seat)
        best = [(square, board) for square, board in made if sure.on(board)[state] == WIN]
        if not best:  # a sure win needs no values
            as_x_sees = self.game.states.of(paid, "X")
            worth = [self._floor(board, as_x_sees, seat) for _, board in made]
            best = [one for one, floor in zip(made, worth, strict=True) if floor == max(worth)]
        return max(best, key=lambda one: self._at_all_stakes[seat][one[1]])[0]

    def later(self, position: Position, seat: Seat) -> LaterScores:
        """The seat's floors once this position's auction is over."""
        board, state = self.game.locate(position, "X")
        if not self._floors.has_later(board, states := np.array([state])):
            self.solve(board, states)
        return self._floors.later(board)[seat]

    def why_not(self, positions: list[Position], may_wait: bool = True) -> str | None:
        """The reason, if the value of one of them is not to be worked out."""
        rules = self.game.rules
        coins = [p.x_coins + p.o_coins for p in positions if self.game.needs_chance(p)]
        if coins or rules.ties_unknown:
            return why_no_value(rules, max(coins, default=0), may_wait)
        return None

    def solve(self, board: int, states: Array) -> None:
        """Those states of a board, as X sees them, and all that can follow. Or raises Refusal."""
        known, boards = self.game.states, sum(map(len, self._floors.layers_from(board)))
        coins = known.mine + known.theirs
        if reason := why_no_value(self.game.rules, most := int(coins[states].max())):
            raise Refusal(reason)
        self._boards_walked += boards
        if self._boards_walked > WALKS_BEFORE_SOLVING_ALL * self.game.boards.size:
            board, states, self._boards_walked = EMPTY_BOARD, np.flatnonzero(coins <= most), 0
            boards = sum(map(len, self.game.boards.layers))
        with progress("SolverProcesses", boards, "boards", self._shows_progress) as advance:
            self._floors.solve(board, states, advance)

    def solve_for(self, positions: list[Position]) -> None:
        """Some of one board. That is quicker than to ask about them one by one."""
        states = [self.game.states.of(position, "X") for position in positions]
        board = self.game.boards.numbers[positions[0].board]
        if unsolved := [s for s in states if self._floors[board].floors[0, s] == UNSOLVED]:
            self.solve(board, np.array(unsolved))

    def _solved(self, position: Position) -> tuple[FloorRow, int]:
        board, state = self.game.locate(position, "X")
        self._floor(board, state, "X")
        return self._floors[board], state

    def _floor(self, board: int, state: int, seat: Seat) -> int:
        if self._floors[board].floors.item(0, state) == UNSOLVED:
            self.solve(board, np.array([state]))
        return self._floors[board].floors.item(SEATS.index(seat), state)

    def _mix_in(self, row: FloorRow, state: int, seat: Seat, may_concede: bool) -> Mix:
        """It is proposed again, since to keep every mix would take gigabytes."""
        from .proposals import Proposals  # only now is numba needed

        return Proposals(self.game, self._later(row)).best_mix(state, seat, may_concede)

    def _later_on(self, row: FloorRow) -> dict[Seat, LaterScores]:
        return self._floors.later(row.board)

    @cached_property
    def _at_all_stakes(self) -> dict[Seat, list[int]]:
        return {seat: self.game.guarantees[seat].totals().tolist() for seat in SEATS}
