"""The order in which `--limit` takes decisions: those most likely to be wrong come first.

The boards are ranked, and so are the states of each. The n-th state of the r-th board has the
place r * n * n in the order, so a few boards are asked in depth and many are asked once.

A baseline stores only its limit and its seed, so this order is part of that format.
"""

from bisect import bisect_right
from collections.abc import Mapping

import numpy as np

from ...solvers.rules import OTHER, SEATS, Seat
from ..engines.protocol import seed_for
from ..truth.boards import NO_BOARD
from ..truth.game import SolvedGame
from ..truth.results import STATES_AT_ONCE, Array
from ..truth.thresholds import at_a_threshold, near_boundary
from .questions import StatesByBoard

# Kinds of state, each with how long a board waits on average for its next state of that kind.
AT_A_THRESHOLD, NEAR_ONE, A_PURSE_EMPTY, ELSEWHERE = 1, 4, 5, 3


class Priority:
    def __init__(
        self, game: SolvedGame, in_scope: Mapping[Seat, Array], limit: int, seed: int
    ) -> None:
        """`in_scope` has, for each seat and board, how many states may be asked."""
        self._game, self._seed = game, seed_for(seed, "telling")  # part of the format
        self._waits = {seat: game.guarantees[seat].per_board(self._mean_waits) for seat in in_scope}
        ranked: dict[Seat, Array] = {seat: self._ranked_boards(seat) for seat in in_scope}
        # The seats take turns.
        most = np.column_stack([in_scope[seat][boards] for seat, boards in ranked.items()])
        shares = _shares(most.ravel(), limit).reshape(most.shape)
        self.sizes: dict[Seat, Array] = {}  # by board, how many states are within the limit
        for (seat, boards), share in zip(ranked.items(), shares.T, strict=True):
            self.sizes[seat] = np.zeros_like(in_scope[seat])
            self.sizes[seat][boards] = share

    def within_limit(self, seat: Seat, in_scope: StatesByBoard) -> StatesByBoard:
        """Each state waits for a random part of its kind's wait. The shortest waits are asked."""
        states, chosen = self._game.states, StatesByBoard()
        step = max(STATES_AT_ONCE // states.size, 1)
        for first in range(0, len(in_scope), step):
            some = in_scope[first : first + step]
            boards = np.array([board for board, _ in some])
            waits = self._random(seat, boards[:, None] * states.size + states.all)
            waits *= self._waits[seat](boards)
            keys = waits * states.size + states.all  # by the wait, and then by the state
            for (board, allowed), row in zip(some, keys, strict=True):
                size, row = self.sizes[seat].item(board), row[allowed]
                if size == 1:  # most boards get one state, and argmin is quicker
                    places = row.argmin(keepdims=True)
                else:
                    places = np.sort(row.argpartition(size - 1)[:size])
                chosen.append((board, allowed[places]))
        return chosen

    def _ranked_boards(self, seat: Seat) -> Array:
        """Boards with 0, 1, 2... marks take turns.

        Among those with as many marks, one with a new auction or best square comes before a
        repeat, and then one with few best squares before one with many.
        """
        game = self._game
        worth = game.guarantees[seat].totals()
        turns: list[Array] = []
        layers = [
            layer[self._random(seat, layer).argsort(kind="stable")] for layer in game.boards.layers
        ]
        for layer in layers:
            made = game.boards.by_square[seat][layer]
            own = np.where(made == NO_BOARD, -1, worth[made])
            if_won = own.max(axis=1)
            if_lost = worth[game.boards.moves(OTHER[seat], layer)].min(axis=1)
            auction = if_won * (worth.max() + 1) + if_lost
            repeats = _equal_keys_before(auction * game.rules.cells + own.argmax(axis=1))
            best_squares = (own == if_won[:, None]).sum(axis=1)
            order = np.lexsort((best_squares, _equal_keys_before(auction), repeats))
            turns.append(np.argsort(order))
        return np.concatenate(layers)[np.argsort(np.concatenate(turns), kind="stable")]

    def _mean_waits(self, guarantees: Array) -> list[Array]:
        """A threshold waits least, since the fewest bids are safe there: often only one."""
        states = self._game.states
        kinds = {
            AT_A_THRESHOLD: at_a_threshold(states, guarantees),
            A_PURSE_EMPTY: (states.mine == 0) | (states.theirs == 0),
            NEAR_ONE: near_boundary(states, guarantees),
        }
        waits = np.select(list(kinds.values()), list(kinds), ELSEWHERE)
        # A kind's turns are shared among all of its states.
        return [row * np.bincount(row)[row] for row in waits]

    def _random(self, seat: Seat, numbers: Array) -> Array:
        """24 bits of a multiplicative hash. numpy's generators may change between its releases."""
        bits = numbers.view(np.uint64) + np.uint64((2 * self._seed + SEATS.index(seat)) << 32)
        for odd in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
            bits ^= bits >> np.uint64(29)
            bits *= np.uint64(odd)
        return (bits >> np.uint64(40)).view(np.int64)


def _equal_keys_before(keys: Array) -> Array:
    """For each key, how many equal ones come before it."""
    order = np.argsort(keys, kind="stable")
    return (np.arange(len(keys)) - np.searchsorted(keys[order], keys[order]))[np.argsort(order)]


def _shares(most: Array, limit: int) -> Array:
    """How many of the first `limit` decisions fall to each of the ranked boards."""
    ranks = np.arange(1, len(most) + 1)

    def up_to(place: int) -> Array:
        return np.minimum(np.sqrt(place // ranks).astype(np.int64), most)

    places = range(len(most) * int(most.max()) ** 2 + 1)
    last = bisect_right(places, limit, key=lambda place: int(up_to(place).sum())) - 1
    shares = up_to(last)
    shares[np.flatnonzero(up_to(last + 1) > shares)[: limit - int(shares.sum())]] += 1
    return shares
