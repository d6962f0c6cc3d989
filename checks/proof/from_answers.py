"""For an engine that was asked state by state: its games are put together from its answers.

The opponent knows those answers. A witness has two halves: a way from the start to the fault, and
an end in which the opponent punishes it.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import count, islice

import numpy as np

from ...solvers.rules import Seat
from ..ask.answers import Answer
from ..ask.reach import Reach
from ..ask.replies import Replies
from ..engines.values import RAISED
from ..judge.definition import FAULTY
from ..judge.log import Log
from ..judge.tally import Group, first_of_each_group
from ..model.errors import InternalError
from ..model.finding import Finding, Witness
from ..model.history import FORFEITED, History, Turn, play_on
from ..model.terms import RESULTS, Op, Position
from ..model.text import excerpt
from ..truth.auctions import Auctions
from ..truth.boards import EMPTY_BOARD
from ..truth.results import Array, Results
from .against_best import results_against_best
from .opening import Openings
from .prover import Example, Prover
from .witness import attach_witness, witness_of

# In the search for a way to end a game without a second mistake.
REPLIES_TRIED, POSITIONS_TRIED = 4, 24

AskAlone = Callable[[Seat, Op, int, int], Answer]  # one more question, by its board and state


class Unanswered(Exception):
    """The engine failed while it was asked one more question. The log has the failure."""


class FromAnswers(Prover):
    def __init__(self, log: Log, seat: Seat, ask_alone: AskAlone) -> None:
        super().__init__(log, seat)
        self._ask_alone = ask_alone
        # What the engine gets from each state on: if it played perfectly, and as it does play.
        self._perfect = self._against_best = log.game.with_luck[seat]
        # Under these tie rules, what it gets beyond its guarantee depends on safe decisions too.
        ties_matter = log.game.rules.ties_unknown or log.game.rules.rebids
        if ties_matter or any(group.cause.op == "play" for group in self.tally.groups):
            self._against_best = results_against_best(log, seat)
        self.gets = self._against_best[EMPTY_BOARD]

    def _add_evidence(self, finding: Finding, example: Example, worst: Answer) -> None:
        batch = worst.batch
        with suppress(Unanswered):
            again = self._ask_alone(self.seat, batch.op, batch.board, worst.state)
            finding.question.alone = again.value == worst.value
            # A response has the words of its first error alone.
            if worst.raised and again.raised and RAISED in batch.codes[0][: worst.place]:
                finding.error = excerpt(again.batch.error)
        if batch.op == "play":
            set_up = History.at(self._game.rules, example.position)
            history = example.way_there() if example.way_there else set_up
            with suppress(Unanswered):
                self._add_witness(finding, history, worst, example.harshest)

    def _worst_game(self, start: Position) -> Witness | None:
        with suppress(Unanswered):
            whole = play_on(History.at(self._game.rules, start), self._harshest_turn)
            last = self._worst_answer(whole.end, self._against_best) if whole.forfeited else None
            return witness_of(self._game, whole, self.seat, last)

    def _examples_in_games(self) -> dict[Group, Example]:
        """A fault that loses a whole game; and for other groups the earliest that the engine's
        own games reach, with no other mistake before it if that can be."""
        found: dict[Group, Example] = {}
        with suppress(Unanswered):
            found = {example.group: example for example in self._lost_game()}
        for past_faults in (False, True):
            wanted = {g for g in self.tally.groups if g not in found and g.cause.op == "play"}
            found |= {example.group: example for example in self._reached(wanted, past_faults)}
        return found

    def _lost_game(self) -> Iterator[Example]:
        """From a start that is worse than in the baseline: one that the user named, if any is."""
        openings = Openings(self._log, {self.seat: self.gets})
        gets_less = openings.gets_less[self.seat]
        starts = gets_less if gets_less.any() else openings.newly_beaten[self.seat]
        real = starts & np.isin(self._game.states.all, self._log.real_starts(self.seat))
        history = self._to_first_fault(real if real.any() else starts)
        if history and (group := self.group_at("play", history.end)):  # it may be out of scope
            is_real, harshest = bool(real.any()), bool(gets_less.any())
            yield Example(group, history.end, True, True, is_real, harshest, lambda: history)

    def _to_first_fault(self, starts: Array) -> History | None:
        """From a start at which the engine can be beaten, to the decision that loses the game."""
        game, seat = self._game, self.seat
        if not starts.any():
            return None
        states: list[int] = np.flatnonzero(starts).tolist()
        start = game.position(seat, EMPTY_BOARD, min(states, key=self._uneven))
        due = game.guarantee(start, seat)

        def loses_here(position: Position) -> bool:
            secures = self._replies_at(position, self._perfect).secures(self._perfect)
            return secures < min(due, game.guarantee(position, seat))

        def can_be_beaten(history: History) -> bool:
            return not history.result(seat) and self._at(self._against_best, history.end) < due

        def next_turn(history: History) -> Turn | None:
            goes_on = can_be_beaten(history) and not loses_here(history.end)
            return self._harshest_turn(history) if goes_on else None

        history = play_on(History.at(game.rules, start), next_turn)
        # Under unknown ties, a game can slip away with no one decision at fault.
        return history if can_be_beaten(history) else None

    def _reached(self, wanted: set[Group], past_faults: bool) -> Iterator[Example]:
        """The earliest fault of each wanted group to which the engine's own games lead."""
        game, log, seat = self._game, self._log, self.seat
        reach = Reach(game, seat, log.real_starts(seat), unknown_ties=False)
        for layer in log.play_pages_by_layer(seat):
            met: list[tuple[int, int, Group]] = []
            for answers in log.read(p for p in layer if wanted and reach.sizes(p.boards).any()):
                arising = reach.arises(answers.boards, answers.states)
                answers.groups = answers.groups * arising  # `read` gives a copy of our own
                met += first_of_each_group(answers)
                goes_on = arising & (past_faults | (answers.grades < FAULTY))
                if (rows := np.flatnonzero(goes_on)).size:
                    where = answers.boards[rows], answers.states[rows]
                    reach.follow(Auctions(game, seat, *where, answers.decisions.take(rows)))
            for board, state, group in sorted(met):
                if group in wanted:
                    wanted.remove(group)
                    position = game.position(seat, board, state)
                    way = partial(self._back_to_start, position, reach, past_faults)
                    yield Example(group, position, True, from_real_start=True, way_there=way)

    def _back_to_start(self, end: Position, reach: Reach, past_faults: bool) -> History:
        """`past_faults` says whether the reach went on after a faulty decision."""
        if not end.board.strip("."):
            return History.at(self._game.rules, end)
        replies = self._step_back(end, reach, past_faults)
        history = self._back_to_start(replies.position, reach, past_faults)
        return history.then(replies.leading_to(end))

    def _step_back(self, position: Position, reach: Reach, past_faults: bool) -> Replies:
        """The replies to a decision that arises, one of which leads to the position."""
        game, seat, name = self._game, self.seat, position.board
        for parent, mark in game.boards.parents(name):
            if not (answers := self._log.page_with(seat, "play", parent)):
                continue
            rows = np.flatnonzero(answers.boards == parent)
            states = answers.states[rows]
            auctions = Auctions(
                game, seat, answers.boards[rows], states, answers.decisions.take(rows)
            )
            leads = reach.leads_to(auctions, position, mark)
            leads &= reach.arises(parent, states) & (past_faults | (answers.grades[rows] < FAULTY))
            if leading := [answers[row] for row in rows[leads].tolist()]:
                best = min(leading, key=lambda a: (a.batch.asking, self._uneven(a.state), a.state))
                return Replies(game, seat, game.position(seat, parent, best.state), best.decision)
        raise InternalError(f"no game leads to {name}, though one was found to")

    def _add_witness(
        self, finding: Finding, history: History, fault: Answer, harshest: bool
    ) -> None:
        """Give the finding its witness: the history, the reply that punishes the fault, the rest.

        Unless the harshest end is wanted, it is one with no other mistake, if that can be found.
        """
        replies, last = self._replies(history.end, fault), fault
        if replies.forfeits:
            whole = history.then(FORFEITED)
        else:
            clean = None if harshest else self._clean_end(history, replies, count(1))
            punished = history.then(next(replies.worst(self._perfect, self._against_best)))
            whole = clean or play_on(punished, self._harshest_turn)
            if RESULTS.index(whole.result(self.seat)) > replies.secures(self._perfect):
                whole = play_on(punished, self._holding_turn)
            if whole.forfeited:
                last = self._worst_answer(whole.end, self._against_best)
        attach_witness(self._game, finding, whole, len(history.turns), last)

    def _harshest_turn(self, history: History) -> Turn:
        """The opponent leaves the engine least, and counts on its later mistakes."""
        replies = self._replies_at(history.end, self._against_best)
        return next(replies.worst(self._against_best, self._perfect))

    def _holding_turn(self, history: History) -> Turn:
        """The opponent gives nothing back, and ties for ever if nothing else holds the draw."""
        replies = self._replies_at(history.end, self._against_best)
        if self._only_a_tie_holds(replies):
            return replies.tie(mistake=replies.is_fault, endless=True)
        return next(replies.worst(self._perfect, self._against_best))

    def _clean_end(
        self, history: History, replies: Replies, tried: Iterator[int]
    ) -> History | None:
        """An end in which the opponent gives nothing back, and the engine errs no more."""
        turns = replies.worst(self._perfect, self._against_best, gentle=True)
        for longer in map(history.then, islice(turns, REPLIES_TRIED)):
            if longer.result(self.seat):
                return longer
            if next(tried) > POSITIONS_TRIED:
                break
            following = self._replies_at(longer.end, self._perfect)
            if following.is_fault or self._only_a_tie_holds(following):
                continue
            if end := self._clean_end(longer, following, tried):
                return end
        return None

    def _only_a_tie_holds(self, replies: Replies) -> bool:
        """Where ties are bid again, one bid may win a drawn state against every other reply."""
        return replies.secures(self._perfect) > self._at(self._perfect, replies.position)

    def _replies_at(self, position: Position, later: Results) -> Replies:
        return self._replies(position, self._worst_answer(position, later))

    def _worst_answer(self, position: Position, later: Results) -> Answer:
        """If the log has no answer there, the engine is asked now."""
        question = self.seat, "play", *self._game.locate(position, self.seat)
        answers = self._log.at(*question) or [self._ask_alone(*question)]
        if len(answers) == 1:
            return answers[0]
        return min(answers, key=lambda answer: self._replies(position, answer).secures(later))

    def _replies(self, position: Position, answer: Answer) -> Replies:
        return Replies(self._game, self.seat, position, answer.decision)

    def _at(self, results: Results, position: Position) -> int:
        board, state = self._game.locate(position, self.seat)
        return results.on(board)[state]

    def _uneven(self, state: int) -> int:
        """A witness has purses that are as near to equal as can be, as in a usual game."""
        return abs(self._game.states.mine.item(state) - self._game.states.theirs.item(state))
