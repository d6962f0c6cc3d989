"""Whole games of the engine's recorded answers against an opponent who knows them."""

from collections.abc import Callable, Iterator
from itertools import count, islice

import numpy as np

from ...solvers.rules import Seat
from ..ask.answers import Answer
from ..ask.reach import Reach
from ..ask.replies import Replies
from ..judge.definition import FAULTY
from ..judge.fast import results_against_best
from ..judge.log import Log
from ..model.errors import OwnFault
from ..model.history import FORFEITED, History, Turn, play_on
from ..model.record import Finding
from ..model.terms import RESULTS, Decision, Op, Position
from ..truth.auctions import Auctions
from ..truth.boards import EMPTY_BOARD
from ..truth.results import Array, Results
from .describe import attach_witness

# In the search for a way to end a game without a second mistake.
REPLIES_TRIED, POSITIONS_TRIED = 4, 24

AskAlone = Callable[[Seat, Op, int, int], Answer]  # one more question, by its board and state


class Unanswered(Exception):
    """The engine failed while it was asked one more question. The log has the failure."""


class Games:
    def __init__(self, log: Log, seat: Seat, ask_alone: AskAlone) -> None:
        self._log, self._game, self._ask_alone = log, log.game, ask_alone
        self._seat: Seat = seat
        # What the engine gets from each state on: if it played perfectly, and as it does play.
        self._perfect = self.against_best = log.game.with_luck(self._seat)
        pages = log.pages(self._seat, "play")
        if any(page.tally.groups for page in pages):
            self.against_best = results_against_best(log.game, self._seat, log.read(pages[::-1]))

    def worst_game(self, start: Position) -> History:
        """The game in which the engine gets least."""
        return play_on(History.at(self._game.rules, start), self._harshest_turn)

    def to_first_fault(self, starts: Array) -> History | None:
        """From a start at which the engine can be beaten, to the decision that loses the game."""
        game, seat = self._game, self._seat
        if not starts.any():
            return None
        states: list[int] = np.flatnonzero(starts).tolist()
        start = game.position(seat, EMPTY_BOARD, min(states, key=self._uneven))
        due = game.guarantee(start, seat)

        def loses_here(position: Position) -> bool:
            secures = self._worst_decision(position, self._perfect).secures(self._perfect)
            return secures < min(due, game.guarantee(position, seat))

        def can_be_beaten(history: History) -> bool:
            return not history.result(seat) and self._at(self.against_best, history.end) < due

        def next_turn(history: History) -> Turn | None:
            goes_on = can_be_beaten(history) and not loses_here(history.end)
            return self._harshest_turn(history) if goes_on else None

        history = play_on(History.at(game.rules, start), next_turn)
        # Under unknown ties, a game can slip away with no one decision at fault.
        return history if can_be_beaten(history) else None

    def back_to_start(self, end: Position, reach: Reach, past_faults: bool) -> History:
        """`past_faults` says whether the reach went on after a faulty decision."""
        if not end.board.strip("."):
            return History.at(self._game.rules, end)
        replies = self._step_back(end, reach, past_faults)
        history = self.back_to_start(replies.position, reach, past_faults)
        return history.then(replies.leading_to(end))

    def prove(self, finding: Finding, history: History, fault: Decision, harshest: bool) -> None:
        """Give the finding its witness: the history, the reply that punishes the fault, the rest.

        Unless the harshest end is wanted, it is one with no other mistake, if that can be found.
        """
        replies, last = Replies(self._game, self._seat, history.end, fault), fault
        if replies.forfeits:
            whole = history.then(FORFEITED)
        else:
            clean = None if harshest else self._clean_end(history, replies, count(1))
            punished = history.then(next(replies.worst(self._perfect, self.against_best)))
            whole = clean or play_on(punished, self._harshest_turn)
            if RESULTS.index(whole.result(self._seat)) > replies.secures(self._perfect):
                whole = play_on(punished, self._holding_turn)
            if whole.forfeited:
                last = self._worst_decision(whole.end, self.against_best).decision
        attach_witness(self._game, finding, whole.witness(self._seat, len(history.turns)), last)

    def _harshest_turn(self, history: History) -> Turn:
        """The opponent leaves the engine least, and counts on its later mistakes."""
        replies = self._worst_decision(history.end, self.against_best)
        return next(replies.worst(self.against_best, self._perfect))

    def _holding_turn(self, history: History) -> Turn:
        """The opponent gives nothing back, and ties for ever if nothing else holds the draw."""
        replies = self._worst_decision(history.end, self.against_best)
        if self._only_a_tie_holds(replies):
            return replies.tie(mistake=replies.is_fault, endless=True)
        return next(replies.worst(self._perfect, self.against_best))

    def _clean_end(
        self, history: History, replies: Replies, tried: Iterator[int]
    ) -> History | None:
        """An end in which the opponent gives nothing back, and the engine errs no more."""
        turns = replies.worst(self._perfect, self.against_best, gentle=True)
        for longer in map(history.then, islice(turns, REPLIES_TRIED)):
            if longer.result(self._seat):
                return longer
            if next(tried) > POSITIONS_TRIED:
                break
            following = self._worst_decision(longer.end, self._perfect)
            if following.is_fault or self._only_a_tie_holds(following):
                continue
            if end := self._clean_end(longer, following, tried):
                return end
        return None

    def _only_a_tie_holds(self, replies: Replies) -> bool:
        """Where ties are bid again, one bid may win a drawn state against every other reply."""
        return replies.secures(self._perfect) > self._at(self._perfect, replies.position)

    def _worst_decision(self, position: Position, later: Results) -> Replies:
        """The replies to the engine's worst answer there. If the log has none, it is asked now."""
        question = self._seat, "play", *self._game.locate(position, self._seat)
        answers = self._log.at(*question) or [self._ask_alone(*question)]
        each = (Replies(self._game, self._seat, position, answer.decision) for answer in answers)
        return min(each, key=lambda replies: replies.secures(later))

    def _at(self, results: Results, position: Position) -> int:
        board, state = self._game.locate(position, self._seat)
        return results.on(board)[state]

    def _uneven(self, state: int) -> int:
        """A witness has purses that are as near to equal as can be, as in a usual game."""
        return abs(self._game.states.mine.item(state) - self._game.states.theirs.item(state))

    def _step_back(self, position: Position, reach: Reach, past_faults: bool) -> Replies:
        """The replies to a decision that arises, one of which leads to the position."""
        game, seat, name = self._game, self._seat, position.board
        board, state = game.locate(position, seat)
        for square, mark in enumerate(name):
            parent = game.boards.numbers.get(f"{name[:square]}.{name[square + 1 :]}", -1)
            if mark == "." or not (answers := self._log.page_with(seat, "play", parent)):
                continue
            rows = np.flatnonzero(answers.boards == parent)
            states = answers.states[rows]
            auctions = Auctions(
                game, seat, answers.boards[rows], states, answers.decisions.take(rows)
            )
            leads = np.zeros(len(rows), np.bool_)
            for branch in reach.branches(auctions):
                there = auctions.move == board if branch.won else mark != seat
                leads |= branch.open & there & (branch.first <= state) & (state <= branch.last)
            leads &= reach.arises(parent, states) & (past_faults | (answers.grades[rows] < FAULTY))
            if leading := [answers[row] for row in rows[leads].tolist()]:
                best = min(leading, key=lambda a: (a.batch.asking, self._uneven(a.state), a.state))
                return Replies(game, seat, game.position(seat, parent, best.state), best.decision)
        raise OwnFault(f"no game leads to {name}, though one was found to")
