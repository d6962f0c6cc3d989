"""The states that can arise when one seat follows the engine and the other does anything legal."""

import numpy as np

from ...solvers.brute.table import Array
from ...solvers.brute.tree import NO_MOVE
from ...solvers.rules import OTHER, Seat
from ..states import EMPTY_BOARD, Truth
from ..survey.sheet import Decisions
from .branches import Branches


class Reach:
    """Follow the layers first to last. `unknown_ties` says whether those count, both ways."""

    def __init__(self, truth: Truth, seat: Seat, starts: Array, *, unknown_ties: bool) -> None:
        self._truth = truth
        self._seat: Seat = seat
        self.counts_ties = unknown_ties or truth.rules.ties != "unknown"
        self._bits = np.zeros((truth.tree.size, -(-truth.purses.size // 8)), np.uint8)
        self._bits[EMPTY_BOARD] = np.packbits(np.isin(truth.purses.all, starts))

    def on(self, boards: Array) -> Array:
        return np.unpackbits(self._bits[boards], axis=1, count=self._truth.purses.size).view(
            np.bool_
        )

    def follow(self, boards: Array, decisions: Decisions) -> None:
        tree, purses, seat = self._truth.tree, self._truth.purses, self._seat
        live = self._bits[boards].any(axis=1)
        if not live.any():
            return
        boards, decisions = boards[live], Decisions(*(part[live] for part in decisions))
        ways = Branches(self._truth, seat, boards, decisions)
        here = self.on(boards) & ~ways.forfeits
        tied = here & self.counts_ties
        rows = np.arange(len(boards))[:, None] * purses.size

        moved = np.zeros((tree.marks.shape[1] + 1, *here.shape), np.bool_)  # by square
        places = rows + ways.squares.astype(np.intp) * here.size
        moved.put((places + ways.paid)[here & ways.wins], True)
        moved.put((places + ways.after_won_tie)[tied & ways.wins_tie], True)

        # Every state further along the lane than a matched bid follows from some higher reply.
        marks = np.zeros(here.shape, np.int16)
        outbid = here & ways.outbid
        marks.put((rows + ways.matched + 1)[outbid], 1)
        lanes = (purses.lane + 1).astype(np.int16)
        outdone = np.maximum.accumulate(marks * lanes, axis=1) == lanes
        outdone.put((rows + ways.after_lost_tie)[tied & ways.loses_tie], True)

        own, other = np.packbits(moved, axis=2), np.packbits(outdone, axis=1)
        for square in range(tree.marks.shape[1]):
            free = tree.children[seat][boards, square] != NO_MOVE
            self._bits[tree.children[seat][boards[free], square]] |= own[square, free]
            self._bits[tree.children[OTHER[seat]][boards[free], square]] |= other[free]
