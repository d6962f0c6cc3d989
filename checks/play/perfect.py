"""The perfect player: always safe, and as hard to play against as it can be where it cannot win."""

import numpy as np

from ...solvers.rules import OTHER, Seat
from ..judge.fast import after_their_mark, is_safe
from ..model.auction import free_squares
from ..model.terms import WIN
from ..truth.auctions import Auctions, Decisions, chooses
from ..truth.game import SolvedGame
from ..truth.results import Array

BIDS_AT_ONCE = 1 << 16


class Perfect:
    def __init__(self, game: SolvedGame) -> None:
        self._game = game
        # States are worked out in runs of this length, as they are needed.
        self.run = max(BIDS_AT_ONCE // (game.rules.pot + 1), 1)
        self._fights: dict[tuple[object, ...], Array] = {}

    def decisions(self, seat: Seat, board: int, states: Array) -> Decisions:
        game = self._game
        can_win = game.guarantees(seat)[board][states] == WIN
        if game.rules.priced:
            return self._by_price(seat, board, states, can_win)
        decisions = Decisions(*(part[states] for part in game.least_safe_decisions(seat, board)))
        squares = game.useful_squares(seat, board, self._most_hurting_first(seat, board))
        for run in np.unique(states[~can_win] // self.run).tolist():
            among = ~can_win & (states // self.run == run)
            for_the_run = self._fight(seat, board, squares, run)
            bids, places, spends = for_the_run[:, states[among] % self.run]
            decisions.bids[among], decisions.spends[among] = bids, spends
            decisions.squares[among] = np.array(squares)[places]
        return decisions

    def _by_price(self, seat: Seat, board: int, states: Array, can_win: Array) -> Decisions:
        """It attacks with its own price's bid if it can win, and else defends with the other's."""
        game, prices = self._game, self._prices_after(seat, board, seat)
        attack, defence = (
            int(game.richman_bid(s, board) * game.rules.pot) for s in (seat, OTHER[seat])
        )
        helps, hurts = min(prices, key=prices.__getitem__), self._most_hurting_first(seat, board)[0]
        return Decisions(
            np.where(can_win, attack, np.minimum(defence, game.states.mine[states])),
            np.where(can_win, helps, hurts),
            np.ones_like(can_win),
        )

    def _fight(self, seat: Seat, board: int, squares: list[int], run: int) -> Array:
        """For a run of states: the bids, the places in `squares`, and the choices for a tie."""
        share = self._game.richman_bid(OTHER[seat], board)
        key = (seat, self._game.auction_key(seat, board, squares), share, run)
        if key not in self._fights:
            states = self._game.states.all[run * self.run : (run + 1) * self.run]
            self._fights[key] = self._least_room(seat, board, squares, states, float(share))
        return self._fights[key]

    def _least_room(
        self, seat: Seat, board: int, squares: list[int], states: Array, share: float
    ) -> Array:
        """Of the safe decisions, one after which the fewest replies hold the seat to its guarantee.

        Among equals it takes the bid nearest to the share with which it would defend by price.
        """
        game, boards = self._game, np.array([board])
        mine, theirs = game.states.mine[states], game.states.theirs[states]
        choices = 2 if chooses(game.rules, game.states.holds[states]).any() else 1
        shape = (len(squares), choices, int(mine.max()) + 1)
        places, concedes, bids = np.indices(shape, np.int16).reshape(3, -1, 1)
        tried = Decisions(
            *np.broadcast_arrays(bids, np.array(squares)[places], 1 - concedes, states)[:3]
        )
        due = game.guarantees(seat)[board][states]
        room = room_left(Auctions(game, seat, boards, states, tried), due)
        badness = room + abs(bids - np.ceil(share * (mine + theirs))) / (game.rules.pot + 1)
        best = np.where(is_safe(game, seat, boards, states, tried), badness, np.inf).argmin(axis=0)
        return np.stack([bids[best, 0], places[best, 0], 1 - concedes[best, 0]])

    def _most_hurting_first(self, seat: Seat, board: int) -> list[int]:
        """The free squares, by how dear the seat's mark there makes the other's line."""
        prices = self._prices_after(seat, board, OTHER[seat])
        return sorted(prices, key=prices.__getitem__, reverse=True)

    def _prices_after(self, seat: Seat, board: int, whose: Seat) -> dict[int, int]:
        """By free square, the rank of one seat's price once the seat has taken it."""
        game = self._game
        free = free_squares(game.boards.names[board])
        ranks = game.price_ranks(whose)[game.boards.after(seat, board, np.array(free))]
        return dict(zip(free, ranks.tolist(), strict=True))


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
