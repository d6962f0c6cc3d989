"""Whole games of the engine's recorded answers against the best opponent."""

from typing import NamedTuple

import numpy as np

from ...solvers.rules import Seat
from ..ask.reach import Reach
from ..judge.fast import secured
from ..model import referee
from ..model.errors import OwnFault
from ..model.record import Auction, Finding, Witness
from ..model.terms import LOSS, RESULTS, Decision, Position
from ..truth.auctions import Auctions, Decisions
from ..truth.boards import EMPTY_BOARD
from ..truth.game import SolvedGame
from ..truth.results import Array, Results
from .recorded import Recorded
from .replies import Replies


class Path(NamedTuple):
    """A game as far as a fault."""

    start: Position
    auctions: list[Auction]
    end: Position


class Games:
    def __init__(
        self, game: SolvedGame, seat: Seat, recorded: Recorded, against_best: Results
    ) -> None:
        self._game, self._recorded = game, recorded
        self._seat: Seat = seat
        self._perfect, self._against_best = game.with_luck(seat), against_best

    def to_first_fault(self, starts: Array) -> Path | None:
        """From a start at which the engine can be beaten, to the decision that loses the game."""
        game, seat = self._game, self._seat
        start = position = game.position(seat, EMPTY_BOARD, self._most_even(starts))
        due = game.guarantee(start, seat)
        auctions: list[Auction] = []
        while self._result(self._against_best, position) < due and self._is_open(position):
            secures, _ = self._worst_decision(position, self._perfect)
            if secures < min(due, game.guarantee(position, seat)):
                return Path(start, auctions, position)
            _, replies = self._worst_decision(position, self._against_best)
            auction, position = replies.worst(self._against_best, self._perfect)
            auctions.append(auction)
        return None  # under unknown ties, a game can slip away with no one decision at fault

    def back_to_start(self, end: Position, reach: Reach) -> Path:
        position = end
        auctions: list[Auction] = []
        while position.board.strip("."):
            auction, position = self._step_back(position, reach)
            auctions.insert(0, auction)
        return Path(position, auctions, end)

    def witness(self, finding: Finding, path: Path, fault: Decision) -> Witness:
        """The path, the reply that punishes the fault and the rest, as the referee passes them."""
        position, auctions = path.end, list(path.auctions)
        replies = Replies(self._game, self._seat, position, fault)
        aims = (self._perfect, self._against_best)
        while not replies.forfeits:
            auction, position = replies.worst(*aims)
            auctions.append(auction)
            if not self._is_open(position):
                break
            _, replies = self._worst_decision(position, self._against_best)
            aims = (self._against_best, self._perfect)
        witness = Witness(
            *path.start[:3],
            at=len(path.auctions),
            result=RESULTS[LOSS if replies.forfeits else self._result(self._perfect, position)],
            auctions=auctions,
            forfeit=replies.forfeits,
            token=path.start.token,
        )
        try:
            referee.verify(self._game.rules, finding, witness, replies.decision)
        except referee.Foul as foul:
            raise OwnFault(f"the referee rejects the witness of {finding.id}: {foul}") from None
        return witness

    def _worst_decision(self, position: Position, later: Results) -> tuple[int, Replies]:
        """What the engine's worst answer there secures, and the replies to it."""
        each = [
            Replies(self._game, self._seat, position, decision)
            for decision in self._recorded.decisions(position)
        ]
        secures = [int(secured(replies.auctions, later).least.item()) for replies in each]
        return min(secures), each[secures.index(min(secures))]

    def _result(self, results: Results, position: Position) -> int:
        board, state = self._game.locate(position, self._seat)
        return int(results[board][state])

    def _is_open(self, position: Position) -> bool:
        return bool(self._game.boards.is_open[self._game.boards.numbers[position.board]])

    def _most_even(self, mask: Array) -> int:
        """Of some states, the one whose purses are nearest to equal, as in a usual game."""
        states, numbers = self._game.states, np.flatnonzero(mask)
        return int(numbers[abs(states.mine - states.theirs)[numbers].argmin()])

    def _step_back(self, position: Position, reach: Reach) -> tuple[Auction, Position]:
        game, seat, name = self._game, self._seat, position.board
        board, state = game.locate(position, seat)
        for square, mark in enumerate(name):
            parent = game.boards.numbers.get(f"{name[:square]}.{name[square + 1 :]}")
            if mark == "." or parent is None or not game.boards.is_open[parent]:
                continue
            judged, row = self._recorded.on_board(parent)
            for answers in judged.answers:
                decisions = Decisions(*(part[row] for part in answers.decisions))
                auctions = Auctions(game, seat, np.array([parent]), game.states.all, decisions)
                leads = np.zeros(game.states.size, np.bool_)
                for branch in reach.branches(auctions):
                    there = auctions.move == board if branch.won else mark != seat
                    leads |= branch.open & there & (branch.first <= state) & (state <= branch.last)
                if (leads := leads & reach.on(np.array([parent]))[0]).any():
                    earlier = self._most_even(leads)
                    before = game.position(seat, parent, earlier)
                    replies = Replies(game, seat, before, answers.decision(row, earlier))
                    return replies.leading_to(position), before
        raise OwnFault(f"no game leads to {name}, though one was found to")
