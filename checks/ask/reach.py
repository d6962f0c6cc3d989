"""The states that can arise when one seat follows the engine and the other does anything legal."""

import numpy as np

from ...solvers.rules import OTHER, Seat
from ..model.terms import Position
from ..truth.auctions import Auctions, Branch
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

    def leads_to(self, auctions: Auctions, position: Position, mark: str) -> Array:
        """Which decisions can lead to a position. They come just before `mark` was placed."""
        board, state = self._game.locate(position, self._seat)
        leads = np.zeros(len(auctions.states), np.bool_)
        for branch in self.branches(auctions):
            there = auctions.move == board if branch.won else mark != self._seat
            leads |= branch.open & there & (branch.first <= state) & (state <= branch.last)
        return leads

    def include(self, other: "Reach") -> None:
        """Go on from the other's states too."""
        self._bits |= other._bits

    def follow(self, auctions: Auctions) -> None:
        """Note what can follow some decisions, in states that arise."""
        branches = self.branches(auctions)
        moves, places = distinct(np.maximum(auctions.move, 0))  # with no board, no branch is won
        self._bits[moves] |= self._arising([b for b in branches if b.won], len(moves), places)
        self.follow_losses(branches, *distinct(auctions.boards))

    def follow_losses(self, branches: list[Branch], boards: Array, places: Array) -> None:
        """The other seat takes any square. Each auction has its place among the boards."""
        outbid = self._arising([b for b in branches if not b.won], len(boards), places)
        for made in self._game.boards.by_square[OTHER[self._seat]][boards].T:
            free = made != NO_BOARD
            self._bits[made[free]] |= outbid[free]

    def states_after_wins(self, branches: list[Branch], boards: int, places: Array) -> list[Array]:
        """For each of so many boards. It is for a seat that names its square only then."""
        won = self._arising([b for b in branches if b.won], boards, places)
        return list(map(np.flatnonzero, np.unpackbits(won, axis=1)))

    def add(self, boards: Array, states: Array) -> None:
        np.bitwise_or.at(self._bits, (boards, states >> 3), (128 >> (states & 7)).astype(np.uint8))

    def _arising(self, branches: list[Branch], rows: int, places: Array) -> Array:
        """The states to which some branches lead, as rows of bits. Each auction has its row."""
        states = self._game.states
        # A state arises if some run of states begins at or before it, and ends at or after it.
        furthest = np.full((rows, states.size), -1, np.int32)
        for branch in branches:
            ends = np.where(branch.open, branch.last, np.int32(-1))
            np.maximum.at(furthest.reshape(-1), places * states.size + branch.first, ends)
        return np.packbits(np.maximum.accumulate(furthest, axis=1) >= states.all, axis=1)
