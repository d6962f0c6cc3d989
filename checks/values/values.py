"""A state's value: what a seat can expect if both draw their bids at random as well as can be.

A win scores 1 and a draw 1/2. The winner of an auction picks its square after the bids are shown,
and ties without end are a draw.
"""

from fractions import Fraction
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from ...solvers.rules import OTHER, SEATS, Seat
from ..model.progress import progress
from ..model.terms import WIN, Position
from ..truth.boards import EMPTY_BOARD
from ..truth.game import SolvedGame
from ..truth.results import ONE, Array
from .cross_check import check
from .floors import UNSOLVED, Floors, Row
from .limits import check_value_limits, why_no_value
from .mixes import Later

WALKS_BEFORE_SOLVING_ALL = 4  # of all boards, in many small solves


class Bounds(NamedTuple):
    low: Fraction
    high: Fraction

    @property
    def middle(self) -> Fraction:
        return (self.low + self.high) / 2


class Mix(NamedTuple):
    """By bid, from 0 to the purse."""

    weights: list[float]  # they add up to exactly 1
    spends: list[bool]  # whether the bid wins a tie, if the seat may choose


class Values:
    """Nothing is solved until a state that needs chance is asked about."""

    def __init__(self, game: SolvedGame, shows_progress: bool = False) -> None:
        self.game, self._shows_progress = game, shows_progress
        self._floors, self._boards_walked = Floors(game, partial(check, game)), 0
        self._mixes = lru_cache(1 << 16)(self._mixes_in)
        self._after = lru_cache(16)(self._floors.after_the_mark)

    def bounds(self, position: Position, seat: Seat) -> Bounds:
        row, state = self._solved(position)
        floors = dict(zip(SEATS, row.floors[:, state].tolist(), strict=True))
        return Bounds(Fraction(floors[seat], ONE), 1 - Fraction(floors[OTHER[seat]], ONE))

    def mix(self, position: Position, seat: Seat, may_concede: bool = True) -> Mix:
        """A best one, in a state that needs chance. Or the best of those that concede no tie."""
        return self._mixes(*self._solved(position), may_concede)[seat]

    def square(self, paid: Position, seat: Seat) -> int:
        """The best for a seat that has won the auction. Of equals, the best at other stakes."""
        made = self.game.boards.children(paid.board, seat)
        sure, state = self.game.guarantees[seat], self.game.states.of(paid, seat)
        if not (
            best := [(square, board) for square, board in made if sure.on(board)[state] == WIN]
        ):
            as_x_sees = self.game.states.of(paid, "X")
            worth = [self._floor(board, as_x_sees, seat) for _, board in made]
            best = [one for one, floor in zip(made, worth, strict=True) if floor == max(worth)]
        return max(best, key=lambda one: self._at_all_stakes[seat][one[1]])[0]

    def later(self, position: Position, seat: Seat) -> Later:
        """The seat's floors once this position's auction is over."""
        from .proposals import later_for

        board, state = self.game.locate(position, "X")
        states = self._floors.states_after(np.array([state]))
        if (self._floors.after_the_mark(board)[..., states] == UNSOLVED).any():
            self.solve(board, np.array([state]))
        return later_for(self.game, seat, np.maximum(self._floors.after_the_mark(board), 0))

    def why_not(self, positions: list[Position]) -> str | None:
        """The reason, if the value of one of them cannot be worked out."""
        rules = self.game.rules
        coins = [p.x_coins + p.o_coins for p in positions if self.game.needs_chance(p)]
        return why_no_value(rules, max(coins, default=0)) if coins or rules.ties_unknown else None

    def solve(self, board: int, states: Array) -> None:
        """Those states of a board, as X sees them, and all that can follow. Or raises Refusal."""
        known, layers = self.game.states, self._floors.layers_from(board)
        coins = known.mine + known.theirs
        check_value_limits(self.game.rules, most := int(coins[states].max()))
        self._boards_walked += sum(map(len, layers))
        if self._boards_walked > WALKS_BEFORE_SOLVING_ALL * self.game.boards.size:
            board, states, self._boards_walked = EMPTY_BOARD, np.flatnonzero(coins <= most), 0
        with progress("Solving", None, "auctions", self._shows_progress) as advance:
            self._floors.solve(board, states, advance)
        self._after.cache_clear()

    def solve_for(self, positions: list[Position]) -> None:
        """Some of one board. That is quicker than to ask about them one by one."""
        states = [self.game.states.of(position, "X") for position in positions]
        board = self.game.boards.numbers[positions[0].board]
        if unsolved := [s for s in states if self._floors[board].floors[0, s] == UNSOLVED]:
            self.solve(board, np.array(unsolved))

    def _solved(self, position: Position) -> tuple[Row, int]:
        board, state = self.game.locate(position, "X")
        self._floor(board, state, "X")
        return self._floors[board], state

    def _floor(self, board: int, state: int, seat: Seat) -> int:
        if self._floors[board].floors.item(0, state) == UNSOLVED:
            self.solve(board, np.array([state]))
        return self._floors[board].floors.item(SEATS.index(seat), state)

    def _mixes_in(self, row: Row, state: int, may_concede: bool) -> dict[Seat, Mix]:
        """They are proposed again, since to keep them all would take gigabytes."""
        from .proposals import best_mixes

        found = best_mixes(self.game, self._after(row.board), state, may_concede)
        return {seat: Mix(*mix) for seat, mix in zip(SEATS, found, strict=True)}

    @cached_property
    def _at_all_stakes(self) -> dict[Seat, list[int]]:
        return {seat: self.game.guarantees[seat].totals().tolist() for seat in SEATS}
