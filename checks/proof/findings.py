"""For one seat: the stakes at which the engine can be beaten, and a finding for each group."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

import numpy as np

from ...solvers.brute.table import Array
from ...solvers.rules import Seat
from ..cross.answers import Answers
from ..engines.engine import Engine
from ..errors import OwnFault
from ..judge.best_opponent import results_against_best
from ..judge.reach import Reach
from ..judge.tally import Group, Tally
from ..report.record import Finding
from ..states import EMPTY_BOARD
from ..survey.survey import Survey
from ..text import excerpt
from . import referee
from .describe import describe
from .games import Games, Path
from .recorded import Recorded, Spot, Unanswered


class SeatProof:
    """Call `beaten` first."""

    def __init__(
        self, answers: Answers, survey: Survey, tally: Tally, engine: Engine, seat: Seat
    ) -> None:
        self._answers, self._survey, self._tally = answers, survey, tally
        self._seat: Seat = seat
        self._truth = answers.truth
        self._blocks = [block for block in survey.blocks if block.seat == seat]
        self._groups = {group.key: group for group in tally.groups if group.seat == seat}
        self._against_best = self._truth.with_luck(seat)  # until `beaten` works it out
        self.recorded = Recorded(survey, engine, seat)

    def beaten(self) -> Array:
        """For each state of the empty board, whether the engine can be held below its guarantee."""
        if any(group.cause.op == "play" for group in self._groups.values()):
            sheets = ((block, self._survey.spool.sheets(block)) for block in self._blocks)
            self._against_best = results_against_best(self._truth, self._seat, sheets)
        due = self._truth.guarantees(self._seat)[EMPTY_BOARD]
        in_scope = np.isin(self._truth.purses.all, self._survey.starts(self._seat))
        return in_scope & (self._against_best[EMPTY_BOARD] < due)

    def lost_game(self, starts: Array) -> tuple[Group, Finding] | None:
        """The fault that loses a whole game from the most even of the given starts."""
        purses, states = self._truth.purses, np.flatnonzero(starts)
        with suppress(Unanswered):
            for state in states[abs(purses.mine - purses.theirs)[states].argsort(kind="stable")][
                :1
            ]:
                if path := self._games.to_first_fault(int(state)):
                    for block in self._blocks:
                        for row in np.flatnonzero(block.boards == path.end.board):
                            keys = self._tally.keys(block).get("play")
                            if keys is not None and (key := int(keys[row, path.end.state])):
                                return self._groups[key], self._finding(
                                    self._groups[key], path, True
                                )
        return None

    def examples(self, skip: set[Group]) -> Iterator[tuple[Group, Finding]]:
        """Each group's earliest fault that the engine's own games reach, else its earliest."""
        wanted = {key: group for key, group in self._groups.items() if group not in skip}
        if not wanted:
            return
        reach = Reach(self._truth, self._seat, self._survey.starts(self._seat), unknown_ties=False)
        earliest: dict[int, Spot] = {}
        for block in reversed(self._blocks):
            for op, keys in self._tally.keys(block).items():
                for key in [key for key, group in wanted.items() if group.cause.op == op]:
                    if not (faults := keys == key).any():
                        continue
                    earliest.setdefault(key, _first(block.boards, faults))
                    if op == "play" and (reached := faults & reach.on(block.boards)).any():
                        path = self._games.back_to_start(_first(block.boards, reached), reach)
                        yield wanted[key], self._finding(wanted.pop(key), path, True)
            if all(key in earliest and group.cause.op != "play" for key, group in wanted.items()):
                break
            for sheet in self._survey.spool.sheets(block):
                reach.follow(block.boards, sheet.decisions)
        for key, group in wanted.items():
            yield group, self._finding(group, Path(earliest[key], [], earliest[key]), False)

    @cached_property
    def _games(self) -> Games:
        return Games(self._truth, self._seat, self.recorded, self._against_best)

    def _finding(self, group: Group, path: Path, reachable: bool) -> Finding:
        op, spot = group.cause.op, path.end
        described = [
            (finding, answer)
            for answer in self.recorded.at(spot, op)
            if (finding := describe(self._answers, op, self._seat, spot, answer))
            and (finding.kind, finding.cause) == (group.cause.kind, group.cause.name)
        ]
        finding, answer = min(described, key=lambda pair: pair[0].secures != "loss")
        finding.count, finding.reachable = self._tally.groups[group], reachable
        if finding.kind == "error":
            finding.error = excerpt(self.recorded.error(answer, op, spot))
        if op == "play":
            with suppress(Unanswered):
                finding.witness = self._games.witness(path, answer)
        if finding.witness:
            try:
                referee.verify(self._truth.rules, finding, finding.witness)
            except referee.Foul as foul:
                raise OwnFault(f"the referee rejects the witness of {finding.id}: {foul}") from None
        return finding


def _first(boards: Array, mask: Array) -> Spot:
    row, state = divmod(int(mask.argmax()), mask.shape[1])
    return Spot(int(boards[row]), state)
