"""The solved game: all that the rest of bidcheck knows of the solvers."""

from fractions import Fraction
from functools import lru_cache

import numpy as np

from ...solvers.brute.selfplay import decide
from ...solvers.brute.solve import settle_for_one_move
from ...solvers.brute.table import alike
from ...solvers.rules import OTHER, Seat
from ..model.terms import Position
from .results import Array, Results
from .solutions import Solutions

NO_BID = -1
BYTES_REMEMBERED = 32 << 20


class SolvedGame:
    """It answers from the brute solver's tables, once the cross-check has vouched for them."""

    def __init__(self, solutions: Solutions) -> None:
        self._solutions = solutions
        self.rules, self.boards, self.states = solutions.rules, solutions.boards, solutions.states
        self._on_board = lru_cache(64)(self._guarantees_on)
        self._one_move = lru_cache(BYTES_REMEMBERED // (6 * self.states.size))(
            self._settle_one_move
        )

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

    def price_ranks(self, seat: Seat) -> Array:
        """By board, numbers that compare as the prices do."""
        return self._solutions.true_prices[seat].ranks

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

    def least_safe_bids(
        self, seat: Seat, boards: Array, squares: Array, spends: Array, states: Array
    ) -> Array:
        """The least safe bid for a given square and choice for a tie, or NO_BID.

        The arrays are flat, and the boards are open ones of one layer.
        """
        table = self._solutions.brute.guarantees(seat)
        moves = self.boards.after(seat, boards, squares)
        # Many decisions name the same square on one board, and many boards have the same auction.
        named = (
            (boards - boards.min()) * (self.rules.cells + 1) + (squares + 1) * (moves >= 0)
        ) * 2 + spends
        is_named = np.zeros(named.max() + 1, np.intp)
        is_named[named] = np.arange(1, len(named) + 1)
        one_each = is_named[is_named > 0] - 1
        own = table.row_of[moves[one_each]]
        others = np.sort(table.row_of[self.boards.moves(OTHER[seat], boards[one_each])])
        first, group = alike(own, spends[one_each], others)
        settled = [
            self._one_move(
                seat, own.item(at), frozenset(others[at].tolist()), spends.item(one_each[at])
            )
            for at in first.tolist()
        ]
        results, bids = (np.stack(part) for part in zip(*settled, strict=True))
        auction = group[np.cumsum(is_named > 0)[named] - 1]
        safe = (results[auction, states] >= table.at(boards, states)) & (moves >= 0)
        return np.where(safe, bids[auction, states], NO_BID)

    def _settle_one_move(
        self, seat: Seat, own: int, others: frozenset[int], spend: bool
    ) -> tuple[Array, Array]:
        settled = settle_for_one_move(self._solutions.brute, seat, own, np.array([*others]), spend)
        return settled.results, settled.bids
