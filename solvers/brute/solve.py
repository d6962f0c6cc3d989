"""The brute solver: the game tree from its last layer up, once with each seat announcing first."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from ..rules import OTHER, Rules, Seat
from . import auction
from .auction import BidSearch, SolvedAuction
from .purses import Purses
from .table import DRAW, LOSS, WIN, Array, Table, alike
from .tree import DIGIT, Tree

_Solved = dict[object, SolvedAuction]  # by how ties go, and the results after the best moves


class SeatSolution(NamedTuple):
    """The game as solved for one seat. Boards whose best moves are alike share an auction."""

    guarantees: Table
    streaks: Callable[[int], Array]  # from the number of a row of the guarantees
    tie_ways: Array
    auction_of: Array  # for each open board, its index in `auctions`
    auctions: list[SolvedAuction]


@dataclass(frozen=True, eq=False)
class Solution:
    rules: Rules
    tree: Tree
    purses: Purses
    strategies: dict[tuple[Seat, bool], SeatSolution]  # by seat, and whether it is lucky in ties

    def guarantees(self, seat: Seat) -> Table:
        return self.strategies[seat, False].guarantees

    def with_luck(self, seat: Seat) -> Table:
        """The guarantees if unknown ties all go the better way. Under other rules, the same."""
        return self.strategies[seat, self.rules.ties_unknown].guarantees


def solve(rules: Rules, tree: Tree | None = None) -> Solution:
    """Pass the `tree` of an earlier solution to save building it. It is the same at every pot."""
    tree, purses = tree or Tree(rules), Purses(rules)
    solved: _Solved = {}  # shared, as the seats often meet the same auctions
    strategies = {view: _strategy(rules, tree, purses, solved, *view) for view in rules.views}
    return Solution(rules, tree, purses, strategies)


def final_results(rules: Rules, tree: Tree, purses: Purses, seat: Seat) -> Table:
    """A table in which the finished boards are filled in."""
    table = Table(tree.size, purses.size)
    lead = np.sign(purses.mine - purses.theirs) * (rules.full_board == "richer")
    table.row_of[:] = table.number(DRAW + lead)
    table.row_of[tree.winner == DIGIT[seat]] = table.number(np.full(purses.size, WIN))
    table.row_of[tree.winner == DIGIT[OTHER[seat]]] = table.number(np.full(purses.size, LOSS))
    return table


def _strategy(
    rules: Rules, tree: Tree, purses: Purses, solved: _Solved, seat: Seat, lucky: bool
) -> SeatSolution:
    table = final_results(rules, tree, purses, seat)
    ways = auction.tie_ways(rules, purses, seat, lucky)
    ways_key = ways.tobytes()
    auction_of = np.full(tree.size, -1, np.intp)
    auctions: list[SolvedAuction] = []

    @lru_cache(256)
    def streaks(row: int) -> Array:
        return auction.streaks(purses, table.rows[row])

    @cache
    def add_auction(own: frozenset[int], other: frozenset[int]) -> tuple[int, int]:
        """From the rows of each seat's best moves: the auction's index, and its row of results."""
        key = (ways_key, *(frozenset(table.keys[row] for row in rows) for rows in (own, other)))
        if key not in solved:
            lost = table.rows[list(other)].min(axis=0)
            solved[key] = auction.solve_auction(purses, ways, list(map(streaks, own)), lost)
        auctions.append(solved[key])
        return len(auctions) - 1, table.number(solved[key].results)

    for boards in reversed(tree.layers):
        own = np.sort(table.row_of[tree.moves(seat, boards)])
        other = np.sort(table.row_of[tree.moves(OTHER[seat], boards)])
        first, group = alike(own, other)
        by_group = [
            add_auction(table.undominated(mine), table.undominated(theirs, lowest=True))
            for mine, theirs in zip(own[first].tolist(), other[first].tolist(), strict=True)
        ]
        auction_of[boards], table.row_of[boards] = np.array(by_group)[group].T
    return SeatSolution(table, streaks, ways, auction_of, auctions)


def least_bids_for(solution: Solution, seat: Seat, index: int, row: int, spend: bool) -> Array:
    """By state, the least safe bid in an auction if the seat's move has that row, or NO_BID.

    It means nothing in a state that is lost anyway.
    """
    purses, strategy = solution.purses, solution.strategies[seat, False]
    table, boards = strategy.guarantees, np.flatnonzero(strategy.auction_of == index)[:1]
    own, other = (table.row_of[solution.tree.moves(by, boards)[0]] for by in (seat, OTHER[seat]))
    only_best_move = table.undominated(own.tolist()) == frozenset([row])
    # The solver's bids are for that move, unless the seat also chooses how a tie goes.
    if only_best_move and auction.BETTER_WAY not in strategy.tie_ways:
        return strategy.auctions[index].bids
    lost = table.rows[other].min(axis=0)
    bids = np.full(purses.size, auction.NO_BID, np.int16)
    for target in auction.TARGETS:
        states = np.flatnonzero(strategy.auctions[index].results == target)
        search = BidSearch(purses, [strategy.streaks(row)], lost, target)
        ways = auction.after_choice(strategy.tie_ways[states], spend)
        bids[states] = search.least_bids(states, ways)
    return bids
