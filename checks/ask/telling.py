"""One order of all decisions, the most telling first. It follows from the solved game and a seed.

The boards are ranked, and so are the states of each. The n-th state of the r-th board comes at
r * n * n, so a few boards are asked in depth and many are asked once.
"""

from bisect import bisect_right
from collections.abc import Mapping

import numpy as np

from ...solvers.rules import OTHER, SEATS, Seat
from ..engines.protocol import seed_for
from ..truth.boards import NO_BOARD
from ..truth.game import SolvedGame
from ..truth.results import Array
from ..truth.thresholds import distances, near_boundary

# How long a board waits, on average, for its next state of each kind.
AT_A_THRESHOLD, NEAR_ONE, A_PURSE_EMPTY, ELSEWHERE = 1, 4, 5, 3


class Telling:
    def __init__(self, game: SolvedGame, room: Mapping[Seat, Array], limit: int, seed: int) -> None:
        """`room` has, for each seat and board, how many states may be asked."""
        self._game, self._seed = game, seed_for(seed, "telling")
        self._waits = {seat: game.guarantees(seat).per_board(self._waits_for) for seat in room}
        ranked: dict[Seat, Array] = {seat: self._ranked(seat) for seat in room}
        # The seats take turns.
        rooms = np.column_stack([room[seat][boards] for seat, boards in ranked.items()])
        shares = _shares(rooms.ravel(), limit).reshape(rooms.shape)
        self.counts: dict[Seat, Array] = {seat: np.zeros_like(room[seat]) for seat in room}
        for (seat, boards), share in zip(ranked.items(), shares.T, strict=True):
            self.counts[seat][boards] = share

    def among(self, allowed: Array, seat: Seat, boards: Array) -> Array:
        """Of the allowed states of some boards, those that come within the limit."""
        chosen, size = np.zeros_like(allowed), self._game.states.size
        rows = np.flatnonzero(self.counts[seat][boards])
        if rows.size:
            asked = boards[rows]
            chance = self._chance(seat, asked[:, None] * size + self._game.states.all)
            turn = chance * self._waits[seat](asked) + self._game.states.all  # no two are equal
            turn[~allowed[rows]] = np.iinfo(np.int64).max
            last = np.sort(turn)[np.arange(len(rows)), self.counts[seat][asked] - 1]
            chosen[rows] = turn <= last[:, None]
        return chosen

    def _ranked(self, seat: Seat) -> Array:
        """The layers take turns. In each, what is new comes first, and then what is narrow."""
        game = self._game
        worth = game.guarantees(seat).totals()
        turns: list[Array] = []
        layers = [
            layer[self._chance(seat, layer).argsort(kind="stable")] for layer in game.boards.layers
        ]
        for layer in layers:
            own, other = (worth[game.boards.moves(mover, layer)] for mover in (seat, OTHER[seat]))
            auction = own.max(axis=1) * (worth.max() + 1) + other.min(axis=1)
            best = own == own.max(axis=1, keepdims=True)
            made = game.boards.after(seat, layer[:, None], np.arange(game.rules.cells))
            square = np.where(made == NO_BOARD, -1, worth[made]).argmax(axis=1)
            repeats = _earlier_alike(auction * game.rules.cells + square)
            order = np.lexsort((best.sum(axis=1), _earlier_alike(auction), repeats))
            turns.append(np.argsort(order))
        return np.concatenate(layers)[np.argsort(np.concatenate(turns), kind="stable")]

    def _waits_for(self, guarantees: Array) -> Array:
        """At a threshold the fewest bids are safe: often only one."""
        states = self._game.states
        kinds = np.select(
            [
                distances(states, guarantees) == 0,
                (states.mine == 0) | (states.theirs == 0),
                near_boundary(states, guarantees),
            ],
            [AT_A_THRESHOLD, A_PURSE_EMPTY, NEAR_ONE],
            ELSEWHERE,
        )
        return kinds * np.bincount(kinds)[kinds] * states.size

    def _chance(self, seat: Seat, numbers: Array) -> Array:
        """24 bits of a multiplicative hash. numpy's generators may change between its releases."""
        bits = numbers.astype(np.uint64) + np.uint64((2 * self._seed + SEATS.index(seat)) << 32)
        for odd in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
            bits = (bits ^ (bits >> np.uint64(29))) * np.uint64(odd)
        return (bits >> np.uint64(40)).astype(np.int64)


def _earlier_alike(keys: Array) -> Array:
    """For each key, how many equal ones come before it."""
    order = np.argsort(keys, kind="stable")
    return (np.arange(len(keys)) - np.searchsorted(keys[order], keys[order]))[np.argsort(order)]


def _shares(rooms: Array, limit: int) -> Array:
    """How many of the first `limit` decisions fall to each of the ranked boards."""
    ranks = np.arange(1, len(rooms) + 1)

    def up_to(place: int) -> Array:
        return np.minimum(np.sqrt(place // ranks).astype(np.int64), rooms)

    places = range(len(rooms) * int(rooms.max()) ** 2 + 1)
    last = bisect_right(places, limit, key=lambda place: int(up_to(place).sum())) - 1
    shares = up_to(last)
    shares[np.flatnonzero(up_to(last + 1) > shares)[: limit - int(shares.sum())]] += 1
    return shares
