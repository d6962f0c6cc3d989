"""Judges one seat's answers on one block: grades them once, and counts each state by its worst."""

from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

import numpy as np

from ...solvers.rules import SEATS, Seat
from ..ask.answers import Answers
from ..ask.scope import Block
from ..model.terms import LOSS, Op
from ..truth.game import SolvedGame
from ..truth.results import Array
from ..truth.thresholds import distances
from .causes import CAUSES
from .definition import FAULTY, Grade
from .double_check import confirm_a_sample
from .grading import Graded, Grades, grade
from .tally import DISTANCES, FIXED_EXAMPLES, NOVELTIES, Group, Tally

Known = Callable[[Op, Seat, list[str]], Array]  # a baseline's grades on some boards


class Judged(NamedTuple):
    rounds: list[Graded]
    keys: dict[Op, Array]  # of each state's group, or 0, for the kinds of question with a fault

    @property
    def answers(self) -> list[Answers]:
        return [graded.answers for graded in self.rounds]

    def worst_round(self, op: Op, row: int, state: int) -> Graded:
        return max(self.rounds, key=lambda graded: graded.by_op[op].grades[row, state])

    @property
    def worst(self) -> dict[Op, Grades]:
        ops = self.rounds[0].by_op if self.rounds else ()
        return {op: reduce(Grades.or_worse, (r.by_op[op] for r in self.rounds)) for op in ops}


class Judge:
    def __init__(self, game: SolvedGame, known: Known | None, seed: int) -> None:
        self._game, self._known, self._seed = game, known, seed
        self._columns = {s: game.guarantees(s).per_board(self._distance_columns) for s in SEATS}

    def grade(self, block: Block, seat: Seat, answers: Answers) -> Graded:
        graded = grade(self._game, seat, block.boards, answers)
        confirm_a_sample(self._game, seat, block.boards, graded, self._seed)
        return graded

    def count(self, block: Block, seat: Seat, rounds: list[Graded]) -> tuple[Judged, Tally]:
        judged, tally = Judged(rounds, {}), Tally.of(self._game.rules.cells)
        for op, (grades, causes) in judged.worst.items():
            novelties = self._compare(block, seat, op, grades, tally)
            if op == "play":
                tally.decisions = int(np.count_nonzero(grades))
                tally.not_judged = int(np.count_nonzero(grades == Grade.NOT_JUDGED))
                can_force = self._game.guarantees(seat)[block.boards] > LOSS
                tally.at_stake = int(np.count_nonzero(can_force & (grades != Grade.UNASKED)))
            else:
                tally.claims += int(np.count_nonzero(grades))
                tally.boards = int(np.count_nonzero(grades.any(axis=1)))
            if not (faulty := grades >= FAULTY).any():
                continue
            keys = judged.keys[op] = faulty * (causes + novelties * np.uint8(len(CAUSES)))
            for key, count in enumerate(np.bincount(keys[faulty]).tolist()):
                if count:
                    tally.groups[Group.of(seat, key)] = count
            if op == "play":
                columns = self._columns[seat](block.boards)[faulty]
                tally.spread[block.marks] = np.bincount(columns, minlength=len(DISTANCES))
        return judged, tally

    def _distance_columns(self, guarantees: Array) -> Array:
        away = distances(self._game.states, guarantees)
        return (np.digitize(away, list(DISTANCES.values())) - 1).astype(np.uint8)

    def _compare(self, block: Block, seat: Seat, op: Op, now: Array, tally: Tally) -> Array:
        """Count what is better than in the baseline, and give each fault its place in NOVELTIES."""
        novelties = np.full(now.shape, NOVELTIES.index("new"), np.uint8)
        if self._known is None:
            return novelties
        before = self._known(op, seat, names := self._game.boards.names_of(block.boards))
        was_faulty = before >= FAULTY
        fixed = was_faulty & (now > Grade.UNASKED) & (now < FAULTY)
        tally.fixed += int(np.count_nonzero(fixed))
        tally.improved += int(np.count_nonzero((now >= FAULTY) & (now < before)))
        rows: list[int] = np.flatnonzero(fixed.any(axis=1)).tolist()
        for row in sorted(rows, key=names.__getitem__)[:FIXED_EXAMPLES]:
            position = self._game.position(seat, int(block.boards[row]), int(fixed[row].argmax()))
            tally.fixed_examples.append((op, seat, position))
        novelties[before == Grade.UNASKED] = NOVELTIES.index("uncovered")
        novelties[was_faulty] = NOVELTIES.index("known")
        novelties[was_faulty & (now > before)] = NOVELTIES.index("worse")
        return novelties
