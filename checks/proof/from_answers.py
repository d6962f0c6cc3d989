"""For an engine that was asked state by state: its games are put together from its answers."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import groupby

import numpy as np

from ..ask.reach import Reach
from ..judge.definition import FAULTY
from ..judge.fast import results_against_best
from ..judge.tally import Group, group_keys
from ..model.history import History
from ..model.record import Finding, Witness
from ..model.terms import Position
from ..model.text import excerpt
from ..truth.boards import EMPTY_BOARD
from ..truth.results import Array
from .games import Games
from .prover import Example, Faults, Prover
from .recorded import Recorded, Unanswered


class FromAnswers(Prover):
    def __init__(self, faults: Faults, recorded: Recorded, real_starts: Array) -> None:
        """`real_starts` are the states in which the engine's games may begin."""
        super().__init__(faults, seat := recorded.seat)
        self._recorded, self._real_starts = recorded, real_starts
        against_best = self._game.with_luck(seat)
        if any(group.cause.op == "play" for group in self._groups):
            pages = self._log.read(self._log.pages(seat, "play")[::-1])
            against_best = results_against_best(self._game, seat, (page.answers for page in pages))
        self._games = Games(self._log, recorded, against_best)
        self.gets = against_best[EMPTY_BOARD]

    def worst_game(self, start: Position) -> Witness | None:
        with suppress(Unanswered):
            return self._games.against_the_best(start).witness(self.seat)
        return None

    def examples(self, newly_beaten: Array, gets_less: Array) -> list[Example]:
        """For each group, the fault that shows most.

        That is one that loses a whole game from a given start; else the earliest that the engine's
        own games reach, with no other mistake before it if that can be; else the earliest.
        """
        found: dict[Group, Example] = {}
        starts = gets_less if gets_less.any() else newly_beaten
        real = starts & np.isin(self._game.states.all, self._real_starts)
        if lost := self._lost_game(real if real.any() else starts):
            from_real_start, harshest = bool(real.any()), bool(gets_less.any())
            found[lost.group] = lost._replace(from_real_start=from_real_start, harshest=harshest)
        for past_faults in (False, True):
            wanted = {g for g in self._groups if g not in found and g.cause.op == "play"}
            found |= {example.group: example for example in self._reached(wanted, past_faults)}
        return self._and_the_first_of_other_groups(found)

    def finding(self, example: Example) -> Finding:
        worst = self.worst_at(op := example.group.cause.op, example.position)
        assert worst is not None
        finding = self._describe(example, worst)
        finding.question.alone = self._recorded.is_alike_alone(worst.answer)
        if finding.kind == "error":
            finding.error = excerpt(self._recorded.error(worst.answer))
        if op == "play":
            set_up = partial(History.at, self._game.rules, example.position)
            history = (example.way_there or set_up)()
            with suppress(Unanswered):
                self._games.prove(finding, history, worst.answer.decision, example.harshest)
        return finding

    def _lost_game(self, starts: Array) -> Example | None:
        history = None
        with suppress(Unanswered):
            history = self._games.to_first_fault(starts) if starts.any() else None
        group = history and self.group_at("play", history.end)  # none if it was out of scope
        if history is None or group is None:
            return None
        return Example(group, history.end, True, loses_game=True, way_there=lambda: history)

    def _reached(self, wanted: set[Group], past_faults: bool) -> Iterator[Example]:
        """The earliest fault of each wanted group to which the engine's own games lead."""
        game, log, seat = self._game, self._log, self.seat
        reach = Reach(game, seat, self._real_starts, unknown_ties=False)
        for _, layer in groupby(log.pages(seat, "play"), lambda p: game.boards.marks[p.boards[0]]):
            if not wanted:
                return
            met: list[tuple[int, int, Group]] = []
            for page in log.read(page for page in layer if reach.sizes(page.boards).any()):
                answers, grades, causes = page
                arising = reach.arises(answers.boards, answers.states)
                before = self._known.grades(answers.batches) if self._known else None
                worst = np.arange(len(grades))[page.worst_rows()]
                keys = (group_keys(grades, causes, before) * arising)[worst]
                for key in np.flatnonzero(np.bincount(keys))[1 - keys.all() :].tolist():
                    first = answers[int(worst[(keys == key).argmax()])]
                    met.append((first.batch.board, first.state, Group.of(seat, key)))
                if (rows := np.flatnonzero(arising & (past_faults | (grades < FAULTY)))).size:
                    made = answers.decisions.take(rows)
                    reach.follow(answers.boards[rows], answers.states[rows], made)
            for board, state, group in sorted(met):
                if group in wanted:
                    wanted.remove(group)
                    position = game.position(seat, board, state)
                    way = partial(self._games.back_to_start, position, reach, past_faults)
                    yield Example(group, position, True, from_real_start=True, way_there=way)
