"""The solved game: all that the rest of bidcheck knows of the solvers."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, partial

import numpy as np

from ...solvers.brute.auction import NO_BID
from ...solvers.brute.selfplay import safe_move
from ...solvers.brute.solve import Solution, least_bids_for
from ...solvers.rules import SEATS, Seat
from ..model.auction import free_squares
from ..model.terms import WIN, Position
from .boards import NO_BOARD, Boards
from .results import Array, Results, distinct
from .solutions import Solutions
from .states import States
from .thresholds import distances

BYTES_REMEMBERED = 32 << 20


class SolvedGame:
    """It answers from the brute solver's tables. Trust it only once the cross-check has passed."""

    def __init__(self, brute: Solution, solutions: Callable[[], Solutions]) -> None:
        """Only prices need the other solvers' `solutions`, so an engine need not wait for those."""
        self._brute, self.solutions = brute, solutions
        self.rules = brute.rules
        self.boards, self.states = Boards(self.rules, brute.tree), States(self.rules)
        self.decisions = int(np.count_nonzero(self.boards.is_open)) * self.states.size  # a seat's
        self.guarantees = {seat: Results(brute.guarantees(seat)) for seat in SEATS}
        # The guarantees if ties of unknown rule all go the seat's way. Otherwise the same.
        self.with_luck = {seat: Results(brute.with_luck(seat)) for seat in SEATS}
        self._distances = {
            seat: results.per_board(partial(distances, self.states))
            for seat, results in self.guarantees.items()
        }
        self._least_bids = lru_cache(BYTES_REMEMBERED // (2 * self.states.size))(
            partial(least_bids_for, brute)
        )

    def guarantee(self, position: Position, seat: Seat, lucky: bool = False) -> int:
        results = self.with_luck[seat] if lucky else self.guarantees[seat]
        return results.on(self.boards.numbers[position.board])[self.states.of(position, seat)]

    def needs_chance(self, position: Position) -> bool:
        """Whether the guarantees do not meet, even if ties of unknown rule go one seat's way."""
        return self.guarantee(position, "X") + self.guarantee(position, "O", lucky=True) < WIN

    def distances(self, seat: Seat, boards: Array, states: Array) -> Array:
        """For each pair: the seat's coins less the nearest threshold."""
        different, places = distinct(boards)
        return np.array(self._distances[seat](different))[places, states]

    def locate(self, position: Position, seat: Seat) -> tuple[int, int]:
        """The number of the board, and that of the state as the seat sees it."""
        return self.boards.numbers[position.board], self.states.of(position, seat)

    def position(self, seat: Seat, board: int, state: int) -> Position:
        return self.states.position(self.boards.names[board], seat, state)

    def price(self, seat: Seat, board: int) -> Fraction:
        return self.solutions().true_prices[seat][board]

    def price_ranks(self, seat: Seat) -> Array:
        """By board, numbers that compare as the prices do."""
        return self.solutions().true_prices[seat].ranks

    def price_by_solver(self, seat: Seat, board: int) -> dict[str, Fraction | None]:
        """None from a solver that has no price under these rules."""
        solutions, rules = self.solutions(), self.rules
        by_integer = solutions.prices[seat]["integer"][board]
        return {
            "integer": by_integer if rules.payment == "richman" else None,
            "exact": self.price(seat, board),
            "brute": solutions.price_by_search(seat, board) if rules.priced else None,
        }

    def richman_bid(self, seat: Seat, board: int) -> Fraction:
        """The share of all coins that the seat bids to force its line, with real bids."""
        return self.solutions().bids[seat]["integer"][board]

    def useful_squares(self, seat: Seat, board: int, squares: list[int]) -> list[int]:
        """Those of some free squares that no other beats in every state; of equals, the first."""
        table = self._brute.guarantees(seat)
        rows: list[int] = table.row_of[self.boards.after(seat, board, np.array(squares))].tolist()
        return [squares[rows.index(row)] for row in sorted(table.undominated(rows))]

    def auction_key(self, seat: Seat, board: int, squares: list[int]) -> tuple[int, ...]:
        """Boards with the same key are alike for the seat, if it takes one of those squares."""
        strategy = self._brute.strategies[seat, False]
        made = self.boards.after(seat, board, np.array(squares))
        return int(strategy.auction_of[board]), *strategy.guarantees.row_of[made].tolist()

    def least_safe_decisions(
        self, seat: Seat, board: int, *, second: bool = False
    ) -> tuple[Array, Array, Array]:
        """By state: the least safe bid, a square for it, and the choice for a tie.

        The `second` differs only where ties are bid again, and a win takes two bids.
        """
        brute = self._brute
        squares = self.useful_squares(seat, board, free_squares(self.boards.names[board]))
        held, *rows = self.auction_key(seat, board, squares)
        _, bids, spends, second_bids = brute.strategies[seat, False].auctions[held]
        places = safe_move(brute, seat, held, rows, second) if rows[1:] else np.zeros_like(bids)
        return second_bids if second else bids, np.array(squares, np.int8)[places], spends

    def least_safe_bids(
        self, seat: Seat, boards: Array, squares: Array, spends: Array, states: Array
    ) -> Array:
        """The least safe bid for a given square and choice for a tie, or NO_BID.

        The arrays are flat, and each state has a win or a draw to lose.
        """
        strategy = self._brute.strategies[seat, False]
        moves = self.boards.after(seat, boards, squares)
        rows = len(strategy.guarantees.rows)
        keys = (strategy.auction_of[boards] * rows + strategy.guarantees.row_of[moves]) * 2 + spends
        # Neighbours mostly share a key, so sort only those where it changes.
        changes = np.diff(keys, prepend=-1) != 0
        different, place = np.unique(keys[changes], return_inverse=True)
        bids = [
            self._least_bids(seat, *divmod(key // 2, rows), bool(key % 2))
            for key in different.tolist()
        ]
        found = np.stack(bids)[place[np.cumsum(changes) - 1], states]
        return np.where(moves == NO_BOARD, NO_BID, found)
