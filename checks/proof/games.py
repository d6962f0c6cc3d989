"""Whole games of the engine's recorded answers against an opponent who knows them."""

from collections.abc import Iterator
from itertools import count, islice

import numpy as np

from ..ask.reach import Reach
from ..ask.replies import Replies
from ..judge.definition import FAULTY
from ..judge.log import Log
from ..model.errors import OwnFault
from ..model.history import FORFEITED, History, Turn, play_on
from ..model.record import Finding
from ..model.terms import RESULTS, Decision, Position
from ..truth.auctions import Auctions, Decisions
from ..truth.boards import EMPTY_BOARD
from ..truth.results import Array, Results
from .describe import attach_witness
from .punish import holding_replies, reply_leading_to, worst_reply
from .recorded import Recorded

# In the search for a way to end a game without a second mistake.
REPLIES_TRIED, POSITIONS_TRIED = 4, 24


class Games:
    def __init__(self, log: Log, recorded: Recorded, against_best: Results) -> None:
        self._log, self._game, self._recorded = log, log.game, recorded
        self._seat = recorded.seat
        # What the engine gets from each state on: if it played perfectly, and as it does play.
        self._perfect, self._against_best = log.game.with_luck(self._seat), against_best

    def against_the_best(self, start: Position) -> History:
        """The game in which the engine gets least."""
        return play_on(History.at(self._game.rules, start), self._harshest_turn)

    def to_first_fault(self, starts: Array) -> History | None:
        """From a start at which the engine can be beaten, to the decision that loses the game."""
        game, seat = self._game, self._seat
        start = game.position(seat, EMPTY_BOARD, self._most_even(starts))
        due = game.guarantee(start, seat)

        def loses_here(position: Position) -> bool:
            secures = self._worst_decision(position, self._perfect).secures(self._perfect)
            return secures < min(due, game.guarantee(position, seat))

        def can_be_beaten(history: History) -> bool:
            return not history.result(seat) and self._at(self._against_best, history.end) < due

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
        return history.then(reply_leading_to(replies, end))

    def prove(self, finding: Finding, history: History, fault: Decision, harshest: bool) -> None:
        """Give the finding its witness: the history, the reply that punishes the fault, the rest.

        Unless the harshest end is wanted, it is one with no other mistake, if that can be found.
        """
        replies, last = Replies(self._game, self._seat, history.end, fault), fault
        if replies.forfeits:
            whole = history.then(FORFEITED)
        else:
            clean = None if harshest else self._clean_end(history, replies, count(1))
            punished = history.then(worst_reply(replies, self._perfect, self._against_best))
            whole = clean or play_on(punished, self._harshest_turn)
            if RESULTS.index(whole.result(self._seat)) > replies.secures(self._perfect):
                whole = play_on(punished, self._holding_turn)
            if whole.forfeited:
                last = self._worst_decision(whole.end, self._against_best).decision
        attach_witness(self._game, finding, whole.witness(self._seat, len(history.turns)), last)

    def _harshest_turn(self, history: History) -> Turn:
        """The opponent leaves the engine least, and counts on its later mistakes."""
        replies = self._worst_decision(history.end, self._against_best)
        if replies.forfeits:
            return FORFEITED
        return worst_reply(replies, self._against_best, self._perfect)

    def _holding_turn(self, history: History) -> Turn:
        """The opponent gives nothing back, and ties for ever if nothing else holds the draw."""
        replies = self._worst_decision(history.end, self._against_best)
        if replies.forfeits:
            return FORFEITED
        if self._only_a_tie_holds(replies):
            return replies.tie(mistake=replies.is_fault, endless=True)
        return worst_reply(replies, self._perfect, self._against_best)

    def _clean_end(
        self, history: History, replies: Replies, tried: Iterator[int]
    ) -> History | None:
        """An end in which the opponent gives nothing back, and the engine errs no more."""
        turns = holding_replies(replies, self._perfect, self._against_best)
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
        """The replies to the engine's worst answer there."""
        decisions = self._recorded.decisions(position)
        each = (Replies(self._game, self._seat, position, made) for made in decisions)
        return min(each, key=lambda replies: replies.secures(later))

    def _at(self, results: Results, position: Position) -> int:
        board, state = self._game.locate(position, self._seat)
        return results.on(board)[state]

    def _most_even(self, mask: Array) -> int:
        """Of some states, the one whose purses are nearest to equal, as in a usual game."""
        states, numbers = self._game.states, np.flatnonzero(mask)
        return int(numbers[abs(states.mine - states.theirs)[numbers].argmin()])

    def _step_back(self, position: Position, reach: Reach, past_faults: bool) -> Replies:
        """The replies to a decision that arises, and from which one of them leads there."""
        game, seat = self._game, self._seat
        board, state = game.locate(position, seat)
        for parent, mark in self._parents(position.board):
            page = self._log.page_with(seat, "play", parent)
            leading: list[tuple[int, int, int, int]] = []
            for batch, rows in page.answers.on_board(parent) if page else ():
                assert page is not None
                made = Decisions(*batch.codes)
                auctions = Auctions(game, seat, np.array([parent]), batch.states, made)
                leads = np.zeros(len(batch.states), np.bool_)
                for branch in reach.branches(auctions):
                    there = auctions.move == board if branch.won else mark != seat
                    leads |= branch.open & there & (branch.first <= state) & (state <= branch.last)
                leads &= reach.arises(parent, batch.states)
                leads &= past_faults | (page.grades[rows] < FAULTY)
                for place in np.flatnonzero(leads).tolist():
                    earlier = batch.states.item(place)
                    uneven = abs(game.states.mine[earlier] - game.states.theirs[earlier])
                    leading.append((batch.round, uneven, earlier, rows.start + place))
            if page and leading:
                answer = page.answers[min(leading)[-1]]
                before = game.position(seat, parent, answer.state)
                return Replies(game, seat, before, answer.decision)
        raise OwnFault(f"no game leads to {position.board}, though one was found to")

    def _parents(self, board: str) -> Iterator[tuple[int, str]]:
        """Each open board from which one mark makes this one, and that mark."""
        for square, mark in enumerate(board):
            parent = self._game.boards.numbers.get(f"{board[:square]}.{board[square + 1 :]}")
            if mark != "." and parent is not None and self._game.boards.is_open[parent]:
                yield parent, mark
