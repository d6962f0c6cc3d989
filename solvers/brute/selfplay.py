"""Perfect against perfect under a referee, from every board in every state.

A game from a board is one auction and then a game from a later board, so the layers are played
last to first. Boards that have the same auction and the same games ahead are played once.
"""

from typing import NamedTuple

import numpy as np

from ..rules import SEATS, Seat
from .auction import BETTER_WAY, LOSES_TIE
from .solve import Solution, final_results
from .table import Array, Table, alike

STATES_AT_ONCE = 1 << 16


class Decisions(NamedTuple):
    """A row for each board, a column for each state."""

    bids: Array
    moves: Array  # the board that the seat makes if it wins the auction
    spends: Array


class SelfPlay(NamedTuple):
    results: Table  # X's
    fouls: Array  # for each board, its auctions with an illegal bid or with coins unaccounted for


def decide(solution: Solution, seat: Seat, boards: Array) -> Decisions:
    """The perfect player's decisions on some open boards of one layer."""
    purses, strategy = solution.purses, solution.strategies[seat, False]
    auctions = strategy.auction_of[boards]
    bids, spends = strategy.bids[auctions], strategy.spends[auctions]
    paid = purses.after_i_pay(purses.all, bids)
    outcomes = [paid]
    if solution.rules.has_token:
        concedes = (strategy.tie_ways == LOSES_TIE) | (strategy.tie_ways == BETTER_WAY) & ~spends
        by_tie = np.where(concedes | (bids > purses.theirs), paid, purses.without_token[paid])
        outcomes = [np.where(bids > purses.their_floor, paid, by_tie), by_tie]

    best = np.full(bids.shape, -1, np.int8)
    moves = np.zeros(bids.shape, np.int32)
    for move in solution.tree.moves(seat, boards).T[:, :, None]:
        result = np.minimum.reduce([strategy.guarantees.at(move, states) for states in outcomes])
        np.copyto(moves, move, where=result > best)
        best = np.maximum(best, result)
    return Decisions(bids, moves, spends)


def self_play(solution: Solution) -> SelfPlay:
    tree, purses = solution.tree, solution.purses
    results = final_results(solution.rules, tree, purses, "X")
    fouls = np.zeros(tree.size, np.int64)
    for boards in reversed(tree.layers):
        columns: list[Array] = []
        for seat in SEATS:
            strategy, moves = solution.strategies[seat, False], tree.moves(seat, boards)
            ahead = strategy.guarantees.row_of[moves] * len(results.rows) + results.row_of[moves]
            columns += [strategy.auction_of[boards], np.sort(ahead)]
        first, group = alike(*columns)
        rows: list[int] = []
        fouled: list[int] = []
        step = max(1, STATES_AT_ONCE // purses.size)
        for start in range(0, len(first), step):
            moves, states, fair = _referee(solution, boards[first[start : start + step]])
            rows += map(results.number, results.at(moves, states))
            fouled += np.count_nonzero(~fair, axis=1).tolist()
        results.row_of[boards], fouls[boards] = np.array(rows)[group], np.array(fouled)[group]
    return SelfPlay(results, fouls)


def _referee(solution: Solution, boards: Array) -> tuple[Array, Array, Array]:
    """Hold one auction: the next board, the next state as X sees it, and whether it was fair."""
    rules, purses = solution.rules, solution.purses
    x = decide(solution, "X", boards)
    o = Decisions(*(part[:, purses.as_other_sees] for part in decide(solution, "O", boards)))
    x_wins_tie = {
        "x": True,
        "o": False,
        "unknown": False,  # the guarantees hold for any rule, so one will do
        "alternate": purses.holds == 1,
        "advantage": np.where(purses.holds, x.spends, ~o.spends),
    }[rules.ties]
    tie = x.bids == o.bids
    x_wins = (x.bids > o.bids) | tie & x_wins_tie
    x_pays, o_pays = x.bids * x_wins, o.bids * ~x_wins

    after = purses.after_they_pay(purses.after_i_pay(purses.all, x_pays), o_pays)
    if rules.has_token:
        handed = np.where(x_wins, purses.without_token[after], purses.with_token[after])
        after = np.where(tie, handed, after)
    kept = rules.payment == "richman"
    fair = (
        (purses.my_floor <= x.bids)
        & (x.bids <= purses.mine)
        & (purses.their_floor <= o.bids)
        & (o.bids <= purses.theirs)
        & (purses.mine[after] - purses.mine == o_pays * kept - x_pays)
        & (purses.theirs[after] - purses.theirs == x_pays * kept - o_pays)
    )
    return np.where(x_wins, x.moves, o.moves), after, fair
