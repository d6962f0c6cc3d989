"""Perfect against perfect under a referee, from every board in every state.

A game from a board is one auction and then a game from a later board, so the layers are played
last to first. Boards that have the same auction and the same games ahead are played once.
"""

from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np

from ..rules import SEATS, Seat
from .auction import WINS_TIE, WORSE_WAY, Bid, after_choice
from .solve import Solution, final_results
from .table import DRAW, Array, Table, alike

# For each move: its row in the seat's guarantees, and its row in the results of self-play.
_Moves = tuple[tuple[int, int], ...]


class SelfPlay(NamedTuple):
    results: Table  # X's
    fouls: Array  # for each board, its auctions with an illegal bid or with coins unaccounted for


class _Outcome(NamedTuple):
    """How one auction between the two ends, by state as X sees it."""

    x_wins: Array
    rebid: Array  # the first bids were equal, so the second bids count
    endless: Array  # the second bids were equal too, and neither seat has a reason to change
    after: Array  # the state once the coins and the token have moved
    fouls: int


def safe_move(
    solution: Solution, seat: Seat, auction: int, rows: list[int], second: Array | bool = False
) -> Array:
    """By state: the index in `rows` of the first move with which the seat's bid is safe."""
    purses, strategy = solution.purses, solution.strategies[seat, False]
    results, first_bids, spends, second_bids = strategy.auctions[auction]
    choice = np.zeros(purses.size, np.int8)
    states = np.flatnonzero(results)
    bid = Bid(purses, states, np.where(second, second_bids, first_bids)[states])
    ways = after_choice(strategy.tie_ways[states], spends[states])
    wins_tie = bid.can_tie & ((ways == WINS_TIE) | (ways == WORSE_WAY))
    by_target = (results[states].astype(np.intp) - DRAW) * purses.size
    for index, row in reversed(list(enumerate(rows))):
        won = purses.after_auction(strategy.streaks(row), won=True)
        tied = purses.after_auction(strategy.streaks(row), won=True, tie=True)
        safe = won.take(by_target + bid.last_won) >= bid.streak_needed
        safe &= ~wins_tie | (tied.take(by_target + bid.tie_won) > 0)
        choice[states[safe]] = index
    return choice


def self_play(solution: Solution) -> SelfPlay:
    tree, purses = solution.tree, solution.purses
    results = final_results(solution.rules, tree, purses, "X")
    fouls = np.zeros(tree.size, np.int64)
    referee = lru_cache(8)(partial(_referee, solution))

    def result_if_won(seat: Seat, auction: int, moves: _Moves, outcome: _Outcome) -> Array:
        """X's result, by state, if the seat wins the auction."""
        rows, played = np.array(moves).T
        if len(moves) > 1:
            view = purses.all if seat == "X" else purses.as_other_sees
            choice = safe_move(solution, seat, auction, rows.tolist(), outcome.rebid[view])
            played = played[choice[view]]
        return results.rows.take(played * purses.size + outcome.after)

    @cache
    def play(x_auction: int, o_auction: int, x_moves: _Moves, o_moves: _Moves) -> tuple[int, int]:
        """The row of X's results, and the count of fouls."""
        outcome = referee(x_auction, o_auction)
        if_x = result_if_won("X", x_auction, x_moves, outcome)
        if_o = result_if_won("O", o_auction, o_moves, outcome)
        row = np.where(outcome.endless, DRAW, np.where(outcome.x_wins, if_x, if_o))
        return results.number(row), outcome.fouls

    def packed(seat: Seat, boards: Array, base: int) -> Array:
        """Each board's moves, sorted. A move is one number, with its two rows as the digits."""
        made = tree.moves(seat, boards)
        return np.sort(solution.guarantees(seat).row_of[made] * base + results.row_of[made])

    def best(seat: Seat, moves: Array, base: int) -> _Moves:
        """Unpack one board's moves, and keep those that no other dominates."""
        played = dict(divmod(move, base) for move in moves.tolist())
        rows = solution.guarantees(seat).undominated(played)
        return tuple((row, played[row]) for row in sorted(rows))

    for boards in reversed(tree.layers):
        base = len(results.rows)
        x_moves, o_moves = packed("X", boards, base), packed("O", boards, base)
        x, o = (solution.strategies[seat, False].auction_of[boards] for seat in SEATS)
        first, group = alike(x, o, x_moves, o_moves)
        by_group = [
            play(x.item(at), o.item(at), best("X", x_moves[at], base), best("O", o_moves[at], base))
            for at in first.tolist()
        ]
        results.row_of[boards], fouls[boards] = np.array(by_group)[group].T
    return SelfPlay(results, fouls)


def _referee(solution: Solution, x_auction: int, o_auction: int) -> _Outcome:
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
        handed = after % purses.pairs + x_gets_token * purses.pairs
        after = np.where(tie | (rules.ties in ("last-loser", "last-winner")), handed, after)
    kept = not rules.to_bank
    legal = (
        (purses.my_floor <= x_bids)
        & (x_bids <= purses.mine)
        & (purses.their_floor <= o_bids)
        & (o_bids <= purses.theirs)
        & (purses.mine[after] - purses.mine == o_pays * kept - x_pays)
        & (purses.theirs[after] - purses.theirs == x_pays * kept - o_pays)
    )
    return _Outcome(x_wins, rebid, rebid & tie, after, int(np.count_nonzero(~legal)))
