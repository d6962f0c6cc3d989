"""The states that can arise when one seat follows the engine and the other does anything legal."""

import numpy as np

from ...solvers.rules import OTHER, Seat
from ..truth.auctions import Auctions, Branch, Decisions
from ..truth.boards import EMPTY_BOARD, NO_BOARD
from ..truth.game import SolvedGame
from ..truth.results import Array


class Reach:
    """Once every board with fewer marks has been followed, `on` is complete for a board."""

    def __init__(self, game: SolvedGame, seat: Seat, starts: Array, *, unknown_ties: bool) -> None:
        """`unknown_ties` says whether games go on, both ways, through a tie of unknown rule."""
        self._game = game
        self._seat: Seat = seat
        self._through_ties = unknown_ties or not game.rules.ties_unknown
        self._bits = np.zeros((game.boards.size, -(-game.states.size // 8)), np.uint8)
        self._bits[EMPTY_BOARD] = np.packbits(np.isin(game.states.all, starts))

    def on(self, boards: Array) -> Array:
        """A row for each board, true in the states that arise."""
        bits = np.unpackbits(self._bits[boards], axis=1, count=self._game.states.size)
        return bits.view(np.bool_)

    def branches(self, auctions: Auctions) -> list[Branch]:
        """The ways in which games go on."""
        can_place = auctions.move != NO_BOARD
        return [
            branch._replace(open=branch.open & ~auctions.forfeits & (can_place | (not branch.won)))
            for branch in auctions.branches
            if self._through_ties or not branch.tied
        ]

    def follow(self, boards: Array, decisions: Decisions) -> None:
        game, seat = self._game, self._seat
        rows, states = np.nonzero(self.on(boards))
        made = Decisions(*(part[rows, states] for part in decisions))
        branches = self.branches(Auctions(game, seat, boards[rows], states, made))

        def arising(won: bool, among: Array | bool) -> Array:
            # A state arises if some run of states begins at or before it, and ends at or after it.
            furthest = np.full((len(boards), game.states.size), -1, np.int32)
            for branch in (branch for branch in branches if branch.won == won):
                taken = np.flatnonzero(branch.open & among)
                begins = rows[taken] * game.states.size + branch.first[taken]
                np.maximum.at(furthest.reshape(-1), begins, branch.last[taken])
            return np.packbits(np.maximum.accumulate(furthest, axis=1) >= game.states.all, axis=1)

        outdone = arising(False, True)
        for square in range(game.rules.cells):
            own, other = (game.boards.after(mover, boards, square) for mover in (seat, OTHER[seat]))
            free = own != NO_BOARD
            self._bits[other[free]] |= outdone[free]
            if (chosen := made.squares == square).any():
                self._bits[own[free]] |= arising(True, chosen)[free]
