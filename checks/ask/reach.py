"""The states that can arise when one seat follows the engine and the other does anything legal."""

import numpy as np

from ...solvers.rules import OTHER, Seat
from ..truth.auctions import Auctions, Branch, Decisions
from ..truth.boards import EMPTY_BOARD, NO_BOARD
from ..truth.game import SolvedGame
from ..truth.results import Array, distinct


class Reach:
    """A board's states are complete once every board with fewer marks has been followed."""

    def __init__(self, game: SolvedGame, seat: Seat, starts: Array, *, unknown_ties: bool) -> None:
        """`unknown_ties` says whether games go on, both ways, through a tie of unknown rule."""
        self._game = game
        self._seat: Seat = seat
        self._through_ties = unknown_ties or not game.rules.ties_unknown
        self._bits = np.zeros((game.boards.size, -(-game.states.size // 8)), np.uint8)
        self._bits[EMPTY_BOARD] = np.packbits(np.isin(game.states.all, starts))

    def sizes(self, boards: Array) -> Array:
        """How many states arise on each board."""
        return np.bitwise_count(self._bits[boards]).sum(axis=1, dtype=np.int64)

    def states(self, board: int) -> Array:
        return np.flatnonzero(np.unpackbits(self._bits[board]))

    def arises(self, boards: Array | int, states: Array) -> Array:
        return self._bits[boards, states >> 3] << (states & 7).astype(np.uint8) >= 128

    def branches(self, auctions: Auctions) -> list[Branch]:
        """The ways in which games go on."""
        can_place = auctions.move != NO_BOARD
        return [
            branch._replace(open=branch.open & ~auctions.forfeits & (can_place | (not branch.won)))
            for branch in auctions.branches
            if self._through_ties or not branch.tied
        ]

    def follow(self, boards: Array, states: Array, made: Decisions) -> None:
        """Note what can follow some decisions. They are of one layer, in states that arise."""
        game, seat = self._game, self._seat
        branches = self.branches(Auctions(game, seat, boards, states, made))
        boards, places = distinct(boards)

        def arising(won: bool, among: Array | bool) -> Array:
            # A state arises if some run of states begins at or before it, and ends at or after it.
            furthest = np.full((len(boards), game.states.size), -1, np.int32)
            for branch in (branch for branch in branches if branch.won == won):
                taken = np.flatnonzero(branch.open & among)
                begins = places[taken] * game.states.size + branch.first[taken]
                np.maximum.at(furthest.reshape(-1), begins, branch.last[taken])
            return np.packbits(np.maximum.accumulate(furthest, axis=1) >= game.states.all, axis=1)

        outbid = arising(False, True)
        for square in range(game.rules.cells):
            own, other = (game.boards.after(mover, boards, square) for mover in (seat, OTHER[seat]))
            free = own != NO_BOARD
            self._bits[other[free]] |= outbid[free]
            if (chosen := made.squares == square).any():
                self._bits[own[free]] |= arising(True, chosen)[free]
