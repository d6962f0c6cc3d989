"""The perfect player: always safe, and as hard to play against as it can be where it cannot win."""

import numpy as np

from ...solvers.rules import OTHER, Seat
from ..judge.fast import after_their_mark, is_safe
from ..model.auction import free_squares
from ..model.terms import WIN
from ..truth.auctions import Auctions, Decisions, chooses
from ..truth.game import SolvedGame
from ..truth.results import Array


def perfect_decisions(game: SolvedGame, seat: Seat, board: int) -> Decisions:
    """By state."""
    can_win = game.guarantees(seat)[board] == WIN
    if game.rules.priced:
        return _by_price(game, seat, board, can_win)
    decisions = Decisions(*(part.copy() for part in game.least_safe_decisions(seat, board)))
    if (states := np.flatnonzero(~can_win)).size:
        fighting = _least_room(game, seat, board, states, decisions.bids[states])
        for part, chosen in zip(decisions, fighting, strict=True):
            part[states] = chosen
    return decisions


def _by_price(game: SolvedGame, seat: Seat, board: int, can_win: Array) -> Decisions:
    """It attacks with its own price's bid if it can win, and else defends with the other's."""
    attack, defence = (
        int(game.richman_bid(s, board) * game.rules.pot) for s in (seat, OTHER[seat])
    )
    helps = min(_prices_after(game, seat, board, seat).items(), key=lambda pair: pair[1])[0]
    return Decisions(
        np.where(can_win, attack, np.minimum(defence, game.states.mine)),
        np.where(can_win, helps, _most_hurting_first(game, seat, board)[0]),
        np.ones_like(can_win),
    )


def _least_room(game: SolvedGame, seat: Seat, board: int, states: Array, least: Array) -> Decisions:
    """Of the safe decisions, one after which the fewest replies hold the seat to its guarantee.

    The bids tried are those at which that number can turn: around the other seat's least safe
    bid, which the seat then outbids or ties, and its own. Among equals it defends as by price.
    """
    known, other = game.states, OTHER[seat]
    mine, theirs = known.mine[states], known.theirs[states]
    other_least = game.least_safe_decisions(other, board)[0][known.as_other_sees[states]]
    by_price = np.ceil(float(game.richman_bid(other, board)) * (mine + theirs)).astype(np.int32)
    bids = [by_price, other_least - 1, other_least, least, least + 1, theirs + 1]
    spends = [True, False] if chooses(game.rules, known.holds[states]).any() else [True]
    tried = Decisions(
        *(
            part.reshape(-1, len(states))
            for part in np.broadcast_arrays(
                np.minimum(bids, mine)[:, None, None],
                np.array(_most_hurting_first(game, seat, board))[:, None, None],
                np.array(spends)[:, None],
            )
        )
    )
    boards = np.array([board])
    room = room_left(
        Auctions(game, seat, boards, states, tried), game.guarantees(seat)[board][states]
    )
    best = np.where(is_safe(game, seat, boards, states, tried), room, np.inf).argmin(axis=0)
    return Decisions(*(part[best, np.arange(len(states))] for part in tried))


def room_left(auctions: Auctions, due: Array) -> Array:
    """How many of the other seat's bids can keep the seat from doing better than is due."""
    later = auctions.game.guarantees(auctions.seat)
    after_their_best, place = after_their_mark(auctions, later)
    by_bids = by_a_tie = np.zeros(auctions.bids.shape, np.int32)
    for branch in auctions.branches:
        results, boards = (later, auctions.move) if branch.won else (after_their_best, place)
        holding = results.count_at_most(due, boards, branch.first, branch.last)
        if branch.first is branch.last:
            holding = holding * (branch.highest - branch.lowest + 1)
        if branch.tied:
            by_a_tie = np.maximum(by_a_tie, holding * branch.open)
        else:
            by_bids = by_bids + holding * branch.open
    return by_bids + by_a_tie


def _most_hurting_first(game: SolvedGame, seat: Seat, board: int) -> list[int]:
    """The free squares, by how dear the seat's mark there makes the other's line."""
    prices = _prices_after(game, seat, board, OTHER[seat])
    return sorted(prices, key=prices.__getitem__, reverse=True)


def _prices_after(game: SolvedGame, seat: Seat, board: int, whose: Seat) -> dict[int, int]:
    """By free square, the rank of one seat's price once the seat has taken it."""
    free = free_squares(game.boards.names[board])
    ranks = game.price_ranks(whose)[game.boards.after(seat, board, np.array(free))]
    return dict(zip(free, ranks.tolist(), strict=True))
