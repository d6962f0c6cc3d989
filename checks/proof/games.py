"""Whole games of the engine's recorded answers against an opponent who knows them."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...solvers.rules import Seat
from ..ask.reach import Reach
from ..judge.grading import Graded
from ..model.errors import OwnFault
from ..model.record import Auction, Finding, Witness
from ..model.terms import DRAW, LOSS, RESULTS, Decision, Position
from ..truth.auctions import Auctions, Decisions
from ..truth.boards import EMPTY_BOARD
from ..truth.game import SolvedGame
from ..truth.results import Array, Results
from .describe import attach_witness
from .recorded import Recorded
from .replies import Replies

# In the search for a way to end a game without a second mistake.
REPLIES_TRIED, POSITIONS_TRIED = 4, 24


class GamePath(NamedTuple):
    """A game so far."""

    start: Position
    auctions: list[Auction]
    end: Position
    mistakes: tuple[int, ...] = ()  # the auctions in which the engine's decision was a fault

    @staticmethod
    def at(position: Position) -> "GamePath":
        return GamePath(position, [], position)

    @property
    def endless(self) -> bool:
        return bool(self.auctions) and self.auctions[-1].winner is None

    def then(self, auction: Auction, end: Position, mistake: bool) -> "GamePath":
        mistakes = self.mistakes + (len(self.auctions),) * mistake
        return GamePath(self.start, [*self.auctions, auction], end, mistakes)


class Games:
    def __init__(
        self, game: SolvedGame, seat: Seat, recorded: Recorded, against_best: Results
    ) -> None:
        self._game, self._recorded = game, recorded
        self._seat: Seat = seat
        self._perfect, self._against_best = game.with_luck(seat), against_best

    def against_the_best(self, start: Position) -> Witness:
        """The game in which the engine gets least."""
        path, forfeit = self._play_on(GamePath.at(start))
        first_mistake = [*path.mistakes, len(path.auctions) if forfeit else -1][0]
        return self._witness(path, first_mistake, forfeit)

    def to_first_fault(self, starts: Array) -> GamePath | None:
        """From a start at which the engine can be beaten, to the decision that loses the game."""
        game, seat = self._game, self._seat
        path = GamePath.at(game.position(seat, EMPTY_BOARD, self._most_even(starts)))
        due = game.guarantee(path.start, seat)
        while self._result(self._against_best, path.end) < due and self._goes_on(path):
            secures = self._worst_decision(path.end, self._perfect).secures(self._perfect)
            if secures < min(due, game.guarantee(path.end, seat)):
                return path
            replies = self._worst_decision(path.end, self._against_best)
            path = path.then(
                *next(replies.worst_first(self._against_best, self._perfect)), replies.is_fault
            )
        return None  # under unknown ties, a game can slip away with no one decision at fault

    def back_to_start(
        self, end: Position, reach: Reach, followed: Callable[[Graded], Decisions]
    ) -> GamePath:
        """`followed` gives the decisions along which the reach was worked out."""
        if not end.board.strip("."):
            return GamePath.at(end)
        before, replies = self._step_back(end, reach, followed)
        path = self.back_to_start(before, reach, followed)
        return path.then(replies.leading_to(end), end, replies.is_fault)

    def prove(self, finding: Finding, path: GamePath, fault: Decision, harshest: bool) -> None:
        """Give the finding its witness: the path, the reply that punishes the fault, and the rest.

        Unless the harshest end is wanted, it is one with no other mistake, if that can be found.
        """
        replies = Replies(self._game, self._seat, path.end, fault)
        whole, forfeit = path, replies if replies.forfeits else None
        if not forfeit:
            clean = None if harshest else self._clean_end(path, replies, [POSITIONS_TRIED])
            punished = next(replies.worst_first(self._perfect, self._against_best))
            whole, forfeit = (clean, None) if clean else self._play_on(path.then(*punished, True))
            if not forfeit and self._ending(whole) > replies.secures(self._perfect):
                whole, forfeit = self._play_on(path.then(*punished, True), ties=True)
        witness = self._witness(whole, len(path.auctions), forfeit)
        attach_witness(self._game, finding, witness, forfeit and forfeit.decision)

    def _play_on(self, path: GamePath, *, ties: bool = False) -> tuple[GamePath, Replies | None]:
        """To the end, or to a forfeit, against the opponent who leaves the engine least.

        With `ties` it ties for ever where that is bid again, and nothing else holds the draw.
        """
        while self._goes_on(path):
            replies = self._worst_decision(path.end, self._against_best)
            if replies.forfeits:
                return path, replies
            if not ties:
                reply = next(replies.worst_first(self._against_best, self._perfect))
            elif self._gains(path.end, replies):
                reply = replies.tie()
            else:
                reply = next(replies.worst_first(self._perfect, self._against_best))
            path = path.then(*reply, replies.is_fault)
        return path, None

    def _clean_end(
        self, path: GamePath, replies: Replies, tries_left: list[int]
    ) -> GamePath | None:
        """An end in which the opponent gives nothing back, and the engine errs no more."""
        for reply in islice(replies.holding(self._perfect, self._against_best), REPLIES_TRIED):
            longer = path.then(*reply, replies.is_fault)
            if not self._goes_on(longer):
                return longer
            tries_left[0] -= 1
            if tries_left[0] < 0:
                break
            following = self._worst_decision(longer.end, self._perfect)
            if following.is_fault or self._gains(longer.end, following):
                continue
            if end := self._clean_end(longer, following, tries_left):
                return end
        return None

    def _gains(self, position: Position, replies: Replies) -> bool:
        """Whether the bid is the one that wins a drawn state, which only a tie stops."""
        return replies.secures(self._perfect) > self._result(self._perfect, position)

    def _witness(self, path: GamePath, at: int, forfeit: Replies | None) -> Witness:
        return Witness(
            *path.start[:3],
            at=at,
            result=RESULTS[LOSS if forfeit else self._ending(path)],
            auctions=path.auctions,
            forfeit=bool(forfeit),
            token=path.start.token,
            mistakes=list(path.mistakes),
        )

    def _worst_decision(self, position: Position, later: Results) -> Replies:
        """The replies to the engine's worst answer there."""
        each = [
            Replies(self._game, self._seat, position, decision)
            for decision in self._recorded.decisions(position)
        ]
        return min(each, key=lambda replies: replies.secures(later)) if each[1:] else each[0]

    def _ending(self, path: GamePath) -> int:
        return DRAW if path.endless else self._result(self._perfect, path.end)

    def _result(self, results: Results, position: Position) -> int:
        board, state = self._game.locate(position, self._seat)
        return int(results[board][state])

    def _goes_on(self, path: GamePath) -> bool:
        return self._game.boards.goes_on(path.end.board) and not path.endless

    def _most_even(self, mask: Array) -> int:
        """Of some states, the one whose purses are nearest to equal, as in a usual game."""
        states, numbers = self._game.states, np.flatnonzero(mask)
        return int(numbers[abs(states.mine - states.theirs)[numbers].argmin()])

    def _step_back(
        self, position: Position, reach: Reach, followed: Callable[[Graded], Decisions]
    ) -> tuple[Position, Replies]:
        game, seat = self._game, self._seat
        board, state = game.locate(position, seat)
        for parent, mark in self._parents(position.board):
            judged, row = self._recorded.on_board(parent)
            for graded in judged.rounds:
                decisions = Decisions(*(part[row] for part in followed(graded)))
                auctions = Auctions(game, seat, np.array([parent]), game.states.all, decisions)
                leads = np.zeros(game.states.size, np.bool_)
                for branch in reach.branches(auctions):
                    there = auctions.move == board if branch.won else mark != seat
                    leads |= branch.open & there & (branch.first <= state) & (state <= branch.last)
                if (leads := leads & reach.on(np.array([parent]))[0]).any():
                    earlier = self._most_even(leads)
                    before = game.position(seat, parent, earlier)
                    return before, Replies(
                        game, seat, before, graded.answers.decision(row, earlier)
                    )
        raise OwnFault(f"no game leads to {position.board}, though one was found to")

    def _parents(self, board: str) -> Iterator[tuple[int, str]]:
        """Each open board from which one mark makes this one, and that mark."""
        for square, mark in enumerate(board):
            parent = self._game.boards.numbers.get(f"{board[:square]}.{board[square + 1 :]}")
            if mark != "." and parent is not None and self._game.boards.is_open[parent]:
                yield parent, mark
