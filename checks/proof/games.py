"""Whole games of the engine's recorded answers against the best opponent."""

from typing import NamedTuple

import numpy as np

from ...solvers.brute.table import LOSS, Array, Table
from ...solvers.brute.tree import DIGIT
from ...solvers.rules import OTHER, Seat
from ..errors import OwnFault
from ..judge.branches import Branches
from ..judge.reach import Reach
from ..judge.safety import secured
from ..report.record import RESULTS, Auction, Witness
from ..states import EMPTY_BOARD, Truth, coins, holder
from .recorded import Answer, Recorded, Spot
from .replies import Replies


class Path(NamedTuple):
    """A game as far as a fault."""

    start: Spot
    auctions: list[Auction]
    end: Spot


class Games:
    def __init__(self, truth: Truth, seat: Seat, recorded: Recorded, against_best: Table) -> None:
        self._truth, self._recorded = truth, recorded
        self._seat: Seat = seat
        self._perfect, self._against_best = truth.with_luck(seat), against_best

    def worst_answer(self, spot: Spot, later: Table) -> tuple[int, Answer]:
        """What the engine's worst answer there secures, and that answer."""

        def secures(answer: Answer) -> int:
            return int(secured(self._replies(spot, answer).ways, later).least.item())

        return min(((secures(a), a) for a in self._recorded.at(spot)), key=lambda pair: pair[0])

    def to_first_fault(self, starts: Array) -> Path | None:
        """From a start at which the engine can be beaten, to the decision that loses the game."""
        guarantees, state = self._truth.guarantees(self._seat), self._most_even(starts)
        start = spot = Spot(EMPTY_BOARD, state)
        due = int(guarantees[EMPTY_BOARD][state])
        auctions: list[Auction] = []
        while self._against_best[spot.board][spot.state] < due and self._is_open(spot):
            secures, _ = self.worst_answer(spot, self._perfect)
            if secures < min(due, int(guarantees[spot.board][spot.state])):
                return Path(start, auctions, spot)
            replies = self._replies(spot, self.worst_answer(spot, self._against_best)[1])
            auction, spot = replies.take(replies.worst(self._against_best, self._perfect))
            auctions.append(auction)
        return None  # under unknown ties, a game can slip away with no one decision at fault

    def back_to_start(self, end: Spot, reach: Reach) -> Path:
        spot = end
        auctions: list[Auction] = []
        while spot.board != EMPTY_BOARD:
            auction, spot = self._step_back(spot, reach)
            auctions.insert(0, auction)
        return Path(spot, auctions, end)

    def witness(self, path: Path, fault: Answer) -> Witness:
        """The path, the reply that punishes the fault, and the rest of the game."""
        truth, spot, auctions = self._truth, path.end, list(path.auctions)
        replies, aims = self._replies(spot, fault), (self._perfect, self._against_best)
        while not replies.forfeits:
            auction, spot = replies.take(replies.worst(*aims))
            auctions.append(auction)
            if not self._is_open(spot):
                break
            replies = self._replies(spot, self.worst_answer(spot, self._against_best)[1])
            aims = (self._against_best, self._perfect)
        result = LOSS if replies.forfeits else int(self._perfect[spot.board][spot.state])
        return Witness(
            truth.tree.names[path.start.board],
            *coins(truth, self._seat, path.start.state),
            at=len(path.auctions),
            result=RESULTS[result],
            auctions=auctions,
            forfeit=replies.forfeits,
            token=holder(truth, self._seat, path.start.state),
        )

    def _is_open(self, spot: Spot) -> bool:
        return bool(self._truth.tree.is_open[spot.board])

    def _most_even(self, states: Array) -> int:
        """Of some states, the one whose purses are nearest to equal, as in a usual game."""
        purses, numbers = self._truth.purses, np.flatnonzero(states)
        return int(numbers[abs(purses.mine - purses.theirs)[numbers].argmin()])

    def _replies(self, spot: Spot, answer: Answer) -> Replies:
        return Replies(self._truth, self._seat, spot, answer)

    def _step_back(self, spot: Spot, reach: Reach) -> tuple[Auction, Spot]:
        tree, purses = self._truth.tree, self._truth.purses
        name = tree.names[spot.board]
        for square in np.flatnonzero(tree.marks[spot.board]).tolist():
            parent = tree.numbers.get(f"{name[:square]}.{name[square + 1 :]}")
            if parent is None or not tree.is_open[parent]:
                continue
            boards = np.array([parent])
            for answer in self._recorded.on_board(parent):
                ways = Branches(self._truth, self._seat, boards, answer.decisions(purses.all))
                if tree.marks[spot.board, square] == DIGIT[OTHER[self._seat]]:
                    same_lane = purses.lane == purses.lane[spot.state]
                    outright = ways.outbid & same_lane & (ways.matched < spot.state)
                    by_tie = ways.loses_tie & (ways.after_lost_tie == spot.state)
                else:
                    there = ways.move == spot.board
                    outright = there & ways.wins & (ways.paid == spot.state)
                    by_tie = there & ways.wins_tie & (ways.after_won_tie == spot.state)
                leads = reach.on(boards) & ~ways.forfeits & (outright | by_tie & reach.counts_ties)
                if leads.any():
                    before = Spot(parent, self._most_even(leads))
                    replies = self._replies(before, answer)
                    arrives = (replies.boards == spot.board) & (replies.states == spot.state)
                    return replies.take(int((arrives * (2 - replies.ties)).argmax()))[0], before
        raise OwnFault(f"no game leads to {name}, though one was found to")
