"""The brute solver: the game tree from its last layer up, once with each seat announcing first."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..rules import OTHER, Rules, Seat
from .auction import NO_BID, TARGETS, Prospects, Search, Settled, chosen, runs, settle, tie_ways
from .purses import Purses
from .table import DRAW, LOSS, WIN, Array, Table, alike
from .tree import DIGIT, Tree


class Strategy(NamedTuple):
    guarantees: Table
    runs: Callable[[int], Array]  # of a row of the guarantees
    tie_ways: Array
    auction_of: Array  # for each open board, its place in the next
    auctions: list[Settled]


@dataclass(frozen=True, eq=False)
class Solution:
    rules: Rules
    tree: Tree
    purses: Purses
    strategies: dict[tuple[Seat, bool], Strategy]

    def guarantees(self, seat: Seat) -> Table:
        return self.strategies[seat, False].guarantees

    def with_luck(self, seat: Seat) -> Table:
        """The guarantees if unknown ties all go the better way. Under other rules, the same."""
        return self.strategies[seat, self.rules.ties_unknown].guarantees


def solve(rules: Rules, tree: Tree | None = None) -> Solution:
    """The tree of the same board at another pot will do."""
    tree, purses = tree or Tree(rules), Purses(rules)
    settled: dict[tuple[object, ...], Settled] = {}  # the seats often meet the same auctions
    strategies = {view: _search(rules, tree, purses, settled, *view) for view in rules.views}
    return Solution(rules, tree, purses, strategies)


def final_results(rules: Rules, tree: Tree, purses: Purses, seat: Seat) -> Table:
    """A table in which the finished boards are filled in."""
    table = Table(tree.size, purses.size)
    lead = np.sign(purses.mine - purses.theirs) * (rules.full_board == "richer")
    table.row_of[:] = table.number(DRAW + lead)
    table.row_of[tree.winner == DIGIT[seat]] = table.number(np.full(purses.size, WIN))
    table.row_of[tree.winner == DIGIT[OTHER[seat]]] = table.number(np.full(purses.size, LOSS))
    return table


def _search(
    rules: Rules,
    tree: Tree,
    purses: Purses,
    settled: dict[tuple[object, ...], Settled],
    seat: Seat,
    lucky: bool,
) -> Strategy:
    table = final_results(rules, tree, purses, seat)
    ways = tie_ways(rules, purses, seat, lucky)
    ways_key = ways.tobytes()
    auction_of = np.full(tree.size, -1, np.intp)
    auctions: list[Settled] = []
    rows: list[int] = []
    seen: dict[tuple[frozenset[int], frozenset[int]], int] = {}

    @lru_cache(256)
    def runs_of(row: int) -> Array:
        return runs(purses, table.rows[row])

    def auction(own: list[int], other: list[int]) -> int:
        best = table.unbeaten(own), table.unbeaten(other, lowest=True)
        if best not in seen:
            seen[best] = len(auctions)
            key = (ways_key, *(frozenset(table.keys[row] for row in some) for some in best))
            if key not in settled:
                ahead = Prospects.of(purses, [*map(runs_of, best[0])], table.rows[[*best[1]]])
                settled[key] = settle(purses, ways, ahead)
            auctions.append(settled[key])
            rows.append(table.number(auctions[-1].results))
        return seen[best]

    for boards in reversed(tree.layers):
        own = np.sort(table.row_of[tree.moves(seat, boards)])
        other = np.sort(table.row_of[tree.moves(OTHER[seat], boards)])
        first, group = alike(own, other)
        held = list(map(auction, own[first].tolist(), other[first].tolist()))
        auction_of[boards] = np.array(held)[group]
        table.row_of[boards] = np.array(rows)[auction_of[boards]]
    return Strategy(table, runs_of, ways, auction_of, auctions)


def least_bids_for(solution: Solution, seat: Seat, auction: int, own: int, spend: bool) -> Array:
    """By state, the least safe bid if the seat must make a board with that row, or NO_BID."""
    purses, strategy = solution.purses, solution.strategies[seat, False]
    board = int((strategy.auction_of == auction).argmax())
    others = strategy.guarantees[solution.tree.moves(OTHER[seat], np.array([board]))[0]]
    ahead = Prospects.of(purses, [strategy.runs(own)], others)
    bids = np.full(purses.size, NO_BID, np.int16)
    for target in TARGETS:
        states = np.flatnonzero(strategy.auctions[auction].results == target)
        ways = chosen(strategy.tie_ways[states], spend)
        bids[states] = Search(purses, ahead, target).least_bids(states, ways)
    return bids
