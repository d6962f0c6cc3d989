"""The solved game: all that the rest of bidcheck knows of the solvers."""

from fractions import Fraction
from functools import lru_cache

import numpy as np

from ...solvers.brute.selfplay import decide
from ...solvers.rules import Seat
from ..model.terms import Position
from .results import Array, Results
from .solutions import Solutions


class SolvedGame:
    """It answers from the brute solver's tables, once the cross-check has vouched for them."""

    def __init__(self, solutions: Solutions) -> None:
        self._solutions = solutions
        self.rules, self.boards, self.states = solutions.rules, solutions.boards, solutions.states
        self._on_board = lru_cache(64)(self._guarantees_on)

    def guarantees(self, seat: Seat) -> Results:
        return Results(self._solutions.brute.guarantees(seat))

    def with_luck(self, seat: Seat) -> Results:
        """The guarantees if ties of unknown rule all go the seat's way. Otherwise the same."""
        return Results(self._solutions.brute.with_luck(seat))

    def guarantee(self, position: Position, seat: Seat, lucky: bool = False) -> int:
        return self._on_board(position.board, seat, lucky)[self.states.of(position, seat)]

    def _guarantees_on(self, board: str, seat: Seat, lucky: bool) -> bytes:
        results = self.with_luck(seat) if lucky else self.guarantees(seat)
        return results[self.boards.numbers[board]].tobytes()

    def locate(self, position: Position, seat: Seat) -> tuple[int, int]:
        """The number of the board, and that of the state as the seat sees it."""
        return self.boards.numbers[position.board], self.states.of(position, seat)

    def position(self, seat: Seat, board: int, state: int) -> Position:
        return self.states.position(self.boards.names[board], seat, state)

    def price(self, seat: Seat, board: int) -> Fraction:
        return self._solutions.true_prices[seat][board]

    def price_by_solver(self, seat: Seat, board: int) -> dict[str, Fraction | None]:
        """None from a solver that has no price under these rules."""
        solutions, rules = self._solutions, self.rules
        by_integer = solutions.prices[seat]["integer"][board]
        return {
            "integer": by_integer if rules.payment == "richman" else None,
            "exact": self.price(seat, board),
            "brute": solutions.price_by_search(seat, board) if rules.priced else None,
        }

    def richman_bid(self, seat: Seat, board: int) -> Fraction:
        """The share of all coins that the seat bids to force its line, with real bids."""
        return self._solutions.bids[seat]["integer"][board]

    def least_safe_decisions(self, seat: Seat, board: int) -> tuple[Array, Array, Array]:
        """By state: the least safe bid, a square for it, and the choice for a tie."""
        decided = decide(self._solutions.brute, seat, np.array([board]))
        bids, moves, spends = (part[0] for part in decided)
        made = self.boards.after(seat, board, np.arange(self.rules.cells))
        return bids, (moves[:, None] == made).argmax(axis=1).astype(np.int8), spends
