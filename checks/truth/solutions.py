"""The three solutions in one shape, on the brute solver's numbering of boards and states."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from ...solvers.brute.selfplay import SelfPlay
from ...solvers.brute.solve import Solution as BruteSolution
from ...solvers.brute.solve import solve as solve_by_brute
from ...solvers.brute.table import WIN, Array, Table, alike
from ...solvers.exact.solution import Solution as ExactSolution
from ...solvers.integer.purse_sets import Sets
from ...solvers.integer.solve import Goal
from ...solvers.integer.solve import Solution as IntegerSolution
from ...solvers.integer.solve import solve as solve_by_integer
from ...solvers.integer.thresholds import Need
from ...solvers.rules import OTHER, SEATS, Payment, Rules, Seat
from .boards import Boards
from .states import States

View = tuple[Seat, bool]


@dataclass(frozen=True)
class Shares:
    """A fraction for each board. Ranks compare as the fractions do."""

    values: list[Fraction]
    ranks: Array

    @staticmethod
    def of(values: Sequence[Fraction], places: Array) -> "Shares":
        rank = {value: at for at, value in enumerate(sorted(set(values)))}
        return Shares(list(rank), np.array([rank[value] for value in values])[places])

    def __getitem__(self, board: int) -> Fraction:
        return self.values[int(self.ranks[board])]


class Solutions:
    def __init__(
        self,
        brute: BruteSolution,
        self_play: SelfPlay,
        integer: IntegerSolution,
        exact: ExactSolution,
        formula_gap: str,
    ) -> None:
        self.brute, self.self_play, self.formula_gap = brute, self_play, formula_gap
        self.rules = self.brute.rules
        self.boards, self.states = Boards(self.rules, self.brute.tree), States(self.rules)
        self.names = {"integer": integer.boards, "exact": exact.boards, "brute": self.boards.names}
        self._integer, self._exact = integer, exact
        self._in_integer, self._in_exact = self._places(integer.boards), self._places(exact.boards)
        self.shared: Array = (self._in_integer >= 0) & (self._in_exact >= 0)
        self.same_boards = bool(self.shared.all()) and all(
            len(names) == self.boards.size for names in self.names.values()
        )

        self.exact_quotes = cache(self._exact_quotes)
        # Under the rules' own payment.
        self.true_prices = {seat: self.exact_quotes(self.rules.payment, seat)[0] for seat in SEATS}
        self.prices: dict[Seat, dict[str, Shares]] = {}
        self.bids: dict[Seat, dict[str, Shares]] = {}
        self.squares: dict[Seat, Array] = {}
        for seat in SEATS:
            prices, bids, squares = (np.array(p)[self._in_integer] for p in integer.quotes[seat])
            exact_prices, exact_bids = self.exact_quotes("richman", seat)
            self.prices[seat] = {"integer": self._as_shares(prices), "exact": exact_prices}
            self.bids[seat] = {"integer": self._as_shares(bids), "exact": exact_bids}
            self.squares[seat] = squares
        self.tables = {view: self._tables(view) for view in self.rules.views}

    def at_pot(self, rules: Rules) -> "Solutions":
        """The same boards and prices, with each state solved anew. Prices must not decide there."""
        other = copy(self)
        other.rules, other.states = rules, States(rules)
        other.brute = solve_by_brute(rules, self.brute.tree)
        other._integer = solve_by_integer(rules)
        other.tables = {view: other._tables(view) for view in rules.views}
        vars(other).pop("self_play", None)  # it was played at the first pot
        return other

    def price_by_search(self, seat: Seat, board: int) -> Fraction:
        """The brute solver has no prices, but where they are whole its table shows them."""
        pot = self.rules.pot
        too_few = int(np.count_nonzero(self.brute.guarantees(seat)[board] < WIN))
        return Fraction(min(max(too_few - (seat != self.rules.favoured), 0), pot), pot)

    def _exact_quotes(self, payment: Payment, seat: Seat) -> tuple[Shares, Shares]:
        quotes, place_of = self._exact.valuations[payment, seat]
        places = np.array(place_of)[self._in_exact]
        prices, bids = zip(*quotes, strict=True)
        return Shares.of(prices, places), Shares.of(bids, places)

    def _places(self, boards: list[str]) -> Array:
        """Where each of the brute solver's boards is in another list, or -1."""
        numbers = self.boards.numbers
        places = np.full(len(numbers) + 1, -1)  # the spare place takes boards that brute lacks
        places[[numbers.get(board, -1) for board in boards]] = np.arange(len(boards))
        return places[:-1]

    def _as_shares(self, coins: Array) -> Shares:
        values, places = np.unique(coins, return_inverse=True)
        return Shares.of([Fraction(n, self._integer.whole_pot) for n in values.tolist()], places)

    def _tables(self, view: View) -> dict[str, Table]:
        integer, states = self._integer, self.states
        if self.rules.priced:
            tables = {
                "integer": _from_prices(states, view[0], integer.least_purses, self._in_integer),
                "exact": _from_prices(states, view[0], self._exact.least_purses, self._in_exact),
            }
        else:
            tables = {"integer": _from_goals(states, view, integer.by_goal, self._in_integer)}
        return tables | {"brute": self.brute.strategies[view].guarantees}


def _from_prices(states: States, seat: Seat, least: dict[Seat, list[int]], places: Array) -> Table:
    def row(they_need: int, i_need: int) -> Array:
        """A win if the seat can force its line, and otherwise a draw if the other seat cannot."""
        return np.where(states.mine >= i_need, WIN, states.theirs < they_need)

    return _table(states, np.array([least[OTHER[seat]], least[seat]]).T[places], row)


def _from_goals(states: States, view: View, goals: dict[Goal, Any], places: Array) -> Table:
    (draws, draw_of), (wins, win_of) = goals[*view, True], goals[*view, False]
    reached = _meets_threshold if states.rules.has_thresholds else _is_in_set

    def row(draw_at: int, win_at: int) -> Array:
        return np.where(reached(states, wins[win_at]), WIN, reached(states, draws[draw_at]))

    return _table(states, np.array([draw_of, win_of]).T[places], row)


def _table(states: States, keys: Array, row: Callable[[int, int], Array]) -> Table:
    """`keys` has two numbers for each board, from which `row` makes the board's results."""
    table = Table(len(keys), states.size)
    first, group = alike(keys)
    table.row_of[:] = np.array([table.number(row(*key)) for key in keys[first].tolist()])[group]
    return table


def _meets_threshold(states: States, need: Need) -> Array:
    return states.mine >= np.array(need)[states.holds, states.theirs * states.to_bank]


def _is_in_set(states: States, sets: Sets) -> Array:
    stride = (states.pot + 1) * states.to_bank
    size = (states.pot + 1) * max(stride, 1) // 8 + 1
    packed = np.array([np.frombuffer(bits.to_bytes(size, "little"), np.uint8) for bits in sets])
    unpacked = np.unpackbits(packed, axis=1, bitorder="little")
    return unpacked[states.holds, states.mine + states.theirs * stride]
