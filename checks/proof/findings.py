"""For one seat: the stakes at which the engine can be beaten, and a finding for each group."""

from collections.abc import Iterator
from contextlib import suppress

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
    def __init__(
        self, answers: Answers, survey: Survey, tally: Tally, engine: Engine, seat: Seat
    ) -> None:
        self._answers, self._survey, self._tally = answers, survey, tally
        self.seat: Seat = seat
        self._truth = answers.truth
        self._blocks = [block for block in survey.blocks if block.seat == seat]
        self._groups = {group.key: group for group in tally.groups if group.seat == seat}
        self.recorded = Recorded(survey, engine, seat)

        against_best = self._truth.with_luck(seat)
        if any(group.cause.op == "play" for group in self._groups.values()):
            sheets = ((block, survey.spool.sheets(block)) for block in self._blocks)
            against_best = results_against_best(self._truth, seat, sheets)
        self._games = Games(self._truth, seat, self.recorded, against_best)
        in_scope = np.isin(self._truth.purses.all, survey.starts(seat))
        due = self._truth.guarantees(seat)[EMPTY_BOARD]
        # For each state of the empty board, whether the engine can be held below its guarantee.
        self.beaten: Array = in_scope & (against_best[EMPTY_BOARD] < due)

    def lost_game(self, starts: Array) -> tuple[Group, Finding] | None:
        """The fault that loses a whole game from the most even of the given starts."""
        path = None
        with suppress(Unanswered):
            path = self._games.to_first_fault(starts) if starts.any() else None
        if path is None:
            return None
        block, row = self.recorded.place_of(path.end.board)
        keys = self._tally.keys(block).get("play")
        group = None if keys is None else self._groups.get(int(keys[row, path.end.state]))
        return group and (group, self._finding(group, path, True))  # none if it was out of scope

    def examples(self, skip: set[Group]) -> Iterator[tuple[Group, Finding]]:
        """Each group's earliest fault that the engine's own games reach, else its earliest."""
        wanted = {key: group for key, group in self._groups.items() if group not in skip}
        if not wanted:
            return
        reach = Reach(self._truth, self.seat, self._survey.starts(self.seat), unknown_ties=False)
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

    def _finding(self, group: Group, path: Path, reachable: bool) -> Finding:
        op, spot = group.cause.op, path.end
        described = [
            (finding, answer)
            for answer in self.recorded.at(spot, op)
            if (finding := describe(self._answers, op, self.seat, spot, answer))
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
