"""The perfect player: always safe, and as hard to play against as it can be where it cannot win."""

from fractions import Fraction
from functools import lru_cache

import numpy as np

from ...solvers.rules import OTHER, Seat
from ..judge.fast import after_their_mark, is_safe
from ..model.terms import WIN, Decision
from ..truth.auctions import Auctions, Decisions, chooses
from ..truth.game import SolvedGame
from ..truth.results import Array

BIDS_AT_ONCE = 1 << 16


class Perfect:
    def __init__(self, game: SolvedGame) -> None:
        self._game = game
        # States are worked out in chunks of this size, as they are needed.
        self._chunk_size = max(BIDS_AT_ONCE // (game.rules.pot + 1), 1)
        self._known: dict[tuple[object, ...], Array] = {}
        self._in_chunk = lru_cache(1 << 14)(self._decisions_in_chunk)
        self._least_safe = lru_cache(128)(game.least_safe_decisions)

    def decision(self, seat: Seat, board: int, state: int) -> Decision:
        chunk, place = divmod(state, self._chunk_size)
        return self._in_chunk(seat, board, chunk).at(place)

    def second_decision(self, seat: Seat, board: int, state: int) -> Decision | None:
        """Where ties are bid again, a win may take two bids, to be picked from at random."""
        if not self._game.rules.rebids:
            return None
        first, second = (self._least_safe(seat, board, second=one) for one in (False, True))
        return None if first[0][state] == second[0][state] else Decisions(*second).at(state)

    def decisions(self, seat: Seat, board: int, states: Array) -> Decisions:
        game = self._game
        can_win = game.guarantees[seat][board][states] == WIN
        if game.rules.priced:
            return self._by_price(seat, board, states, can_win)
        decisions = Decisions(*(part[states] for part in game.least_safe_decisions(seat, board)))
        squares = game.useful_squares(seat, board, self._best_blocks_first(seat, board))
        share = game.richman_bid(OTHER[seat], board)
        chunks, places = np.divmod(states, self._chunk_size)
        for chunk in np.unique(chunks[~can_win]).tolist():
            key = (seat, game.auction_key(seat, board, squares), share, chunk)
            if key not in self._known:
                self._known[key] = self._hardest_to_answer(seat, board, squares, chunk, share)
            among = ~can_win & (chunks == chunk)
            bids, taken, spends = self._known[key][:, places[among]]
            decisions.bids[among], decisions.spends[among] = bids, spends
            decisions.squares[among] = np.array(squares)[taken]
        return decisions

    def _decisions_in_chunk(self, seat: Seat, board: int, chunk: int) -> Decisions:
        return self.decisions(seat, board, self._states_of(chunk))

    def _states_of(self, chunk: int) -> Array:
        return self._game.states.all[chunk * self._chunk_size : (chunk + 1) * self._chunk_size]

    def _by_price(self, seat: Seat, board: int, states: Array, can_win: Array) -> Decisions:
        """It attacks with its own price's bid if it can win, and else defends with the other's."""
        game, prices = self._game, self._prices_after(seat, board, seat)
        shares = (game.richman_bid(whose, board) for whose in (seat, OTHER[seat]))
        attack, defence = (one.numerator * game.rules.pot // one.denominator for one in shares)
        best_attack = min(prices, key=prices.__getitem__)
        return Decisions(
            np.where(can_win, attack, np.minimum(defence, game.states.mine[states])),
            np.where(can_win, best_attack, self._best_blocks_first(seat, board)[0]),
            np.ones_like(can_win),
        )

    def _hardest_to_answer(
        self, seat: Seat, board: int, squares: list[int], chunk: int, share: Fraction
    ) -> Array:
        """The safe decision that leaves the other seat the fewest good replies, for each state.

        Among equals it takes the bid nearest to `share` of all coins, as a defence by price would.
        The rows are the bids, the indexes into `squares`, and the choices for a tie.
        """
        game, states = self._game, self._states_of(chunk)
        mine, theirs = game.states.mine[states], game.states.theirs[states]
        choices = 2 if chooses(game.rules, game.states.holds[states]).any() else 1
        shape = (len(squares), choices, int(mine.max()) + 1)
        places, concedes, bids = np.indices(shape, np.int16).reshape(3, -1, 1)
        tried = Decisions(
            *np.broadcast_arrays(bids, np.array(squares)[places], 1 - concedes, states)[:3]
        )
        auctions = Auctions(game, seat, np.array([board]), states, tried)
        by_price = np.ceil(float(share) * (mine + theirs))
        badness = _good_replies(auctions) + abs(bids - by_price) / (game.rules.pot + 1)
        best = np.where(is_safe(auctions), badness, np.inf).argmin(axis=0)
        return np.stack([bids[best, 0], places[best, 0], 1 - concedes[best, 0]])

    def _best_blocks_first(self, seat: Seat, board: int) -> list[int]:
        """The free squares, by how dear the seat's mark there makes the other's line."""
        prices = self._prices_after(seat, board, OTHER[seat])
        return sorted(prices, key=prices.__getitem__, reverse=True)

    def _prices_after(self, seat: Seat, board: int, whose: Seat) -> dict[int, int]:
        """By free square, the rank of one seat's price once the seat has taken it."""
        boards, rank = self._game.boards, self._game.price_ranks(whose).item
        return {square: rank(made) for square, made in boards.children(boards.names[board], seat)}


def _good_replies(auctions: Auctions) -> Array:
    """How many of the other seat's bids can keep the seat from doing better than is due."""
    later = auctions.game.guarantees[auctions.seat]
    due = later.at(auctions.boards, auctions.states)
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
