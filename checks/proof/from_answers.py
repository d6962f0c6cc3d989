"""For an engine that was asked state by state: its games are put together from its answers."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import groupby

import numpy as np

from ...solvers.rules import Seat
from ..ask.answers import Answer
from ..ask.reach import Reach
from ..engines.values import RAISED
from ..judge.definition import FAULTY
from ..judge.log import Log
from ..judge.tally import Group, first_of_each_group
from ..model.history import History
from ..model.record import Finding
from ..model.terms import Position
from ..model.text import excerpt
from ..truth.boards import EMPTY_BOARD
from .games import AskAlone, Games, Unanswered
from .opening import Openings
from .prover import Example, Prover


class FromAnswers(Prover):
    def __init__(self, log: Log, seat: Seat, ask_alone: AskAlone) -> None:
        super().__init__(log, seat)
        self._ask_alone, self._games = ask_alone, Games(log, seat, ask_alone)
        self.gets = self._games.against_best[EMPTY_BOARD]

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
                self._games.prove(finding, history, worst.decision, example.harshest)

    def _worst_game(self, start: Position) -> History | None:
        with suppress(Unanswered):
            return self._games.worst_game(start)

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
        openings = Openings(self._log)
        gets_less = openings.gets_less[self.seat]
        starts = gets_less if gets_less.any() else openings.newly_beaten[self.seat]
        real = starts & np.isin(self._game.states.all, self._log.real_starts(self.seat))
        history = self._games.to_first_fault(real if real.any() else starts)
        if history and (group := self.group_at("play", history.end)):  # it may be out of scope
            is_real, harshest = bool(real.any()), bool(gets_less.any())
            yield Example(group, history.end, True, True, is_real, harshest, lambda: history)

    def _reached(self, wanted: set[Group], past_faults: bool) -> Iterator[Example]:
        """The earliest fault of each wanted group to which the engine's own games lead."""
        game, log, seat = self._game, self._log, self.seat
        reach = Reach(game, seat, log.real_starts(seat), unknown_ties=False)
        for _, layer in groupby(log.pages(seat, "play"), lambda p: game.boards.marks[p.boards[0]]):
            met: list[tuple[int, int, Group]] = []
            for answers in log.read(p for p in layer if wanted and reach.sizes(p.boards).any()):
                arising = reach.arises(answers.boards, answers.states)
                answers.groups = answers.groups * arising  # `read` gives a copy of our own
                met += first_of_each_group(answers)
                goes_on = arising & (past_faults | (answers.grades < FAULTY))
                if (rows := np.flatnonzero(goes_on)).size:
                    made = answers.decisions.take(rows)
                    reach.follow(answers.boards[rows], answers.states[rows], made)
            for board, state, group in sorted(met):
                if group in wanted:
                    wanted.remove(group)
                    position = game.position(seat, board, state)
                    way = partial(self._games.back_to_start, position, reach, past_faults)
                    yield Example(group, position, True, from_real_start=True, way_there=way)
