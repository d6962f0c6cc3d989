"""The brute solver: the game tree from its last layer up, once with each seat announcing first."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..rules import OTHER, Rules, Seat
from .auction import BETTER_WAY, LOSES_TIE, WINS_TIE, Prospects, Settled, settle, tie_ways
from .purses import Purses
from .table import DRAW, LOSS, WIN, Array, Table, alike
from .tree import DIGIT, Tree


class Strategy(NamedTuple):
    guarantees: Table
    tie_ways: Array
    auction_of: Array  # for each open board, its row in the next two
    bids: Array
    spends: Array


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
        return self.strategies[seat, self.rules.ties == "unknown"].guarantees


def solve(rules: Rules) -> Solution:
    tree, purses = Tree(rules), Purses(rules)
    strategies = {view: _search(rules, tree, purses, *view) for view in rules.views}
    return Solution(rules, tree, purses, strategies)


def final_results(rules: Rules, tree: Tree, purses: Purses, seat: Seat) -> Table:
    """A table in which the finished boards are filled in."""
    table = Table(tree.size, purses.size)
    lead = np.sign(purses.mine - purses.theirs) * (rules.full_board == "richer")
    table.row_of[:] = table.number(DRAW + lead)
    table.row_of[tree.winner == DIGIT[seat]] = table.number(np.full(purses.size, WIN))
    table.row_of[tree.winner == DIGIT[OTHER[seat]]] = table.number(np.full(purses.size, LOSS))
    return table


def _search(rules: Rules, tree: Tree, purses: Purses, seat: Seat, lucky: bool) -> Strategy:
    table = final_results(rules, tree, purses, seat)
    ways = tie_ways(rules, purses, seat, lucky)
    auction_of = np.zeros(tree.size, np.intp)
    auctions: list[Settled] = []
    rows: list[int] = []
    seen: dict[bytes, int] = {}

    def auction(own: Array, other: Array) -> int:
        ahead = Prospects.of(purses, table.rows[own], table.rows[other])
        key = b"".join(row.tobytes() for row in ahead)
        if key not in seen:
            seen[key] = len(auctions)
            auctions.append(settle(purses, ways, ahead))
            rows.append(table.number(auctions[-1].results))
        return seen[key]

    for boards in reversed(tree.layers):
        own = np.sort(table.row_of[tree.moves(seat, boards)])
        other = np.sort(table.row_of[tree.moves(OTHER[seat], boards)])
        first, group = alike(own, other)
        auction_of[boards] = np.array([auction(own[at], other[at]) for at in first])[group]
        table.row_of[boards] = np.array(rows)[auction_of[boards]]
    bids = np.stack([settled.bids for settled in auctions])
    spends = np.stack([settled.spends for settled in auctions])
    return Strategy(table, ways, auction_of, bids, spends)


def settle_for_one_move(
    solution: Solution, seat: Seat, own: int, others: Array, spend: bool
) -> Settled:
    """The auction if the seat must make a board with that row, and that choice for a tie."""
    purses, strategy = solution.purses, solution.strategies[seat, False]
    rows, ways = strategy.guarantees.rows, strategy.tie_ways
    ways = np.where(ways == BETTER_WAY, WINS_TIE if spend else LOSES_TIE, ways)
    return settle(purses, ways, Prospects.of(purses, rows[[own]], rows[others]))
