"""From one seat's groups of faults to an example of each, and from an example to a finding."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...solvers.rules import Seat
from ..judge.grading import Marked
from ..judge.known import Known
from ..judge.log import Log
from ..judge.tally import Group, Tally, Where, group_keys
from ..model.history import History
from ..model.record import Finding, Witness
from ..model.terms import Op, Position
from ..truth.boards import EMPTY_BOARD
from ..truth.results import Array
from .describe import describe


class Faults(NamedTuple):
    """A log, counted against what its baseline knows."""

    log: Log
    known: Known | None
    tally: Tally

    @staticmethod
    def of(log: Log, known: Known | None = None) -> "Faults":
        return Faults(log, known, log.tally(known))


class Example(NamedTuple):
    """One fault of a group. Its witness is worked out only if it comes to be shown."""

    group: Group
    position: Position
    reachable: bool = False  # from the empty board, in the engine's own games
    loses_game: bool = False
    from_real_start: bool = False
    harshest: bool = False  # whether its witness must show the least that the engine gets
    way_there: Callable[[], History] | None = None  # the game as far as the position


class Prover:
    """It describes faults, and shows no games. Each subclass has its own way to find those."""

    deepest_first = False  # whether examples are taken from the end of the game, or its start

    def __init__(self, faults: Faults, seat: Seat) -> None:
        self._log, self._known, self._tally = faults
        self._game = faults.log.game
        self.seat: Seat = seat
        self._groups = [group for group in faults.tally.groups if group.seat == seat]
        # By state of the empty board: the least that the engine is known to get from there.
        self.gets: Array = self._game.with_luck(seat)[EMPTY_BOARD]

    def worst_game(self, start: Position) -> Witness | None:
        return None

    def examples(self, newly_beaten: Array, gets_less: Array) -> list[Example]:
        """One for each group. The arrays mark starts that are worse than in the baseline."""
        return self._and_the_first_of_other_groups({})

    def finding(self, example: Example) -> Finding:
        worst = self.worst_at(example.group.cause.op, example.position)
        assert worst is not None
        return self._describe(example, worst)

    def count(self, group: Group) -> int:
        return self._tally.groups[group]

    def worst_at(self, op: Op, position: Position) -> Marked | None:
        """The answer by which the state counts, if it was asked."""
        every = self._log.at(self.seat, op, *self._game.locate(position, self.seat))
        return max(every, key=lambda marked: marked.grade, default=None)

    def group_at(self, op: Op, position: Position) -> Group | None:
        worst = self.worst_at(op, position)
        if worst is None or not worst.cause:
            return None
        batch, place = worst.answer
        before = self._known.grades([batch])[[place]] if self._known else None
        key = group_keys(np.array([worst.grade]), np.array([worst.cause]), before)
        return Group.of(self.seat, key.item())

    def _and_the_first_of_other_groups(self, found: dict[Group, Example]) -> list[Example]:
        def order(where: Where) -> tuple[int, Where]:
            return -self._game.boards.marks.item(where.board) * self.deepest_first, where

        for group, where in sorted(self._tally.firsts, key=lambda first: order(first[1])):
            if group.seat == self.seat and group not in found:
                position = self._game.position(self.seat, where.board, where.state)
                found[group] = Example(group, position)
        return list(found.values())

    def _describe(self, example: Example, marked: Marked) -> Finding:
        finding = describe(self._game, example.position, marked)
        finding.count = self.count(example.group)
        finding.reachable, finding.loses_game = example.reachable, example.loses_game
        return finding
