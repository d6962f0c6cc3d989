"""Perfect against perfect under a referee, from every board in every state.

A game from a board is one auction and then a game from a later board, so the layers are played
last to first. Boards that have the same auction and the same games ahead are played once.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..rules import SEATS, Seat
from .auction import WINS_TIE, WORSE_WAY, Bid, chosen
from .solve import Solution, final_results
from .table import DRAW, Array, Table, alike


class SelfPlay(NamedTuple):
    results: Table  # X's
    fouls: Array  # for each board, its auctions with an illegal bid or with coins unaccounted for


class _Held(NamedTuple):
    """One auction between the two, by state as X sees it."""

    x_wins: Array
    rebid: Array  # the first bids were equal, and the second ones count
    endless: Array  # so were those, and neither seat has a reason to change
    after: Array
    fouls: int


def serving(
    solution: Solution, seat: Seat, auction: int, rows: list[int], second: Array | bool = False
) -> Array:
    """By state: the first of some own moves, given by their rows, that serves the seat's bid."""
    purses, strategy = solution.purses, solution.strategies[seat, False]
    results, first_bids, spends, second_bids = strategy.auctions[auction]
    choice = np.zeros(purses.size, np.int8)
    states = np.flatnonzero(results)
    bid = Bid.of(purses, states, np.where(second, second_bids, first_bids)[states])
    ways = chosen(strategy.tie_ways[states], spends[states])
    wins_tie = bid.ties & ((ways == WINS_TIE) | (ways == WORSE_WAY))
    by_target = (results[states].astype(np.intp) - DRAW) * purses.size
    for place, row in reversed(list(enumerate(rows))):
        run = strategy.runs(row)
        serves = purses.after_a_win(run).take(by_target + bid.last_won) >= bid.beaten
        serves &= ~wins_tie | (purses.after_a_won_tie(run).take(by_target + bid.tie_won) > 0)
        choice[states[serves]] = place
    return choice


def self_play(solution: Solution) -> SelfPlay:
    tree, purses = solution.tree, solution.purses
    results = final_results(solution.rules, tree, purses, "X")
    fouls = np.zeros(tree.size, np.int64)
    x, o = (solution.strategies[seat, False] for seat in SEATS)

    @lru_cache(8)
    def hold(x_auction: int, o_auction: int) -> _Held:
        return _referee(solution, x_auction, o_auction)

    def ahead(seat: Seat, auction: int, moves: list[int], held: _Held) -> Array:
        """X's result if the seat wins the auction."""
        rows: list[int] = solution.guarantees(seat).row_of[moves].tolist()
        made, view = results.row_of[moves], purses.all if seat == "X" else purses.as_other_sees
        if rows[1:]:
            made = made[serving(solution, seat, auction, rows, held.rebid[view])[view]]
        return results.rows.take(made * purses.size + held.after)

    for boards in reversed(tree.layers):
        moves = {seat: tree.moves(seat, boards) for seat in SEATS}
        columns: list[Array] = [x.auction_of[boards], o.auction_of[boards]]
        for seat in SEATS:
            own_rows = solution.guarantees(seat).row_of[moves[seat]]
            pairs = own_rows * len(results.rows) + results.row_of[moves[seat]]
            moves[seat] = np.take_along_axis(moves[seat], np.argsort(pairs), axis=1)
            columns.append(np.sort(pairs))
        first, group = alike(*columns)
        done: dict[tuple[object, ...], int] = {}
        rows, fouled = np.zeros((2, len(first)), np.int64)
        for place, at in enumerate(first.tolist()):
            auctions = x.auction_of.item(boards[at]), o.auction_of.item(boards[at])
            best = [best_moves(solution, seat, moves[seat][at].tolist()) for seat in SEATS]
            key = (auctions, *(tuple(results.row_of[own].tolist()) for own in best))
            held = hold(*auctions)
            if key not in done:
                if_x, if_o = (
                    ahead(s, a, own, held) for s, a, own in zip(SEATS, auctions, best, strict=True)
                )
                done[key] = results.number(
                    np.where(held.endless, DRAW, np.where(held.x_wins, if_x, if_o))
                )
            rows[place], fouled[place] = done[key], held.fouls
        results.row_of[boards], fouls[boards] = rows[group], fouled[group]
    return SelfPlay(results, fouls)


def best_moves(solution: Solution, seat: Seat, moves: list[int]) -> list[int]:
    """One for each row that no other move's row beats, in the order of the rows."""
    table = solution.guarantees(seat)
    by_row = {table.row_of.item(move): move for move in moves}
    return [by_row[row] for row in sorted(table.unbeaten(list(by_row)))]


def _referee(solution: Solution, x_auction: int, o_auction: int) -> _Held:
    rules, purses = solution.rules, solution.purses
    _, x_bids, x_spends, x_second = solution.strategies["X", False].auctions[x_auction]
    o = solution.strategies["O", False].auctions[o_auction]
    o_bids, o_spends, o_second = (part[purses.as_other_sees] for part in o[1:])
    x_wins_tie = {
        "x": True,
        "o": False,
        "unknown": False,  # the guarantees hold for any rule, so one will do
        "toss": purses.all % 2 == 0,  # and however the coin falls
        "rebid": False,
        "alternate": purses.holds == 1,
        "last-loser": purses.holds == 1,
        "last-winner": purses.holds == 1,
        "advantage": np.where(purses.holds == 1, x_spends, ~o_spends),
    }[rules.level_ties]
    level = purses.mine == purses.theirs if rules.richer_wins_ties else True
    x_wins_tie = level & x_wins_tie | (purses.mine > purses.theirs) & rules.richer_wins_ties

    rebid = (x_bids == o_bids) & level & rules.rebids
    x_bids, o_bids = np.where(rebid, x_second, x_bids), np.where(rebid, o_second, o_bids)
    tie = x_bids == o_bids
    x_wins = (x_bids > o_bids) | tie & x_wins_tie
    x_pays, o_pays = x_bids * (x_wins | rules.both_pay), o_bids * (~x_wins | rules.both_pay)

    after = purses.after_they_pay(purses.after_i_pay(purses.all, x_pays), o_pays)
    if rules.has_token:
        x_gets_token = x_wins == (rules.ties == "last-winner")
        handed = np.where(x_gets_token, purses.with_token[after], purses.without_token[after])
        after = np.where(tie | (rules.ties in ("last-loser", "last-winner")), handed, after)
    kept = not rules.to_bank
    fair = (
        (purses.my_floor <= x_bids)
        & (x_bids <= purses.mine)
        & (purses.their_floor <= o_bids)
        & (o_bids <= purses.theirs)
        & (purses.mine[after] - purses.mine == o_pays * kept - x_pays)
        & (purses.theirs[after] - purses.theirs == x_pays * kept - o_pays)
    )
    return _Held(x_wins, rebid, rebid & tie, after, int(np.count_nonzero(~fair)))
