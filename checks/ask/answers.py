"""What an engine said: in one response (`Batch`), in many (`Answers`), in one state (`Answer`)."""

from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct

from ...solvers.rules import Seat
from ..engines.protocol import FIELDS, Response
from ..engines.values import NOT_A_VALUE, RAISED, TOO_LARGE, values_of
from ..model.terms import RESULTS, Decision, Op
from ..model.text import excerpt
from ..truth.auctions import Decisions
from ..truth.results import Array

LONGEST_ERROR = 6000  # characters. Only the two ends of a longer one are kept.


class Batch(Struct, gc=False):
    """The answers to one question in some states of one board."""

    seat: Seat
    op: Op
    board: int
    states: Array  # rising. A price is the same in every state, and is filed under state 0.
    codes: tuple[Array, ...]  # an array for each of the op's FIELDS: see `engines/values.py`
    round: int = 0  # each round of --repeat has other seeds
    texts: dict[str, bytes] | None = None  # the JSON of each field that the codes cannot hold
    error: str = ""  # the engine's words in the first state in which it raised
    asking: int = 0  # the order in which a board's batches were asked
    cell: str = ""  # the id of the cell, if a table made the claim
    late: bool = False  # whether it was asked only to prove a finding, or to play a game out

    @staticmethod
    def of(seat: Seat, op: Op, board: int, states: Array, round: int, said: Response) -> "Batch":
        columns = said.columns
        codes = [columns[name].codes for name in FIELDS[op]]
        if said.failed:
            codes[0] = codes[0].copy()  # equal responses share their arrays
            codes[0][said.failed] = RAISED
        texts = {name: column.text for name, column in columns.items() if column.lossy}
        error = said.error if len(said.error) < LONGEST_ERROR else excerpt(said.error)
        return Batch(seat, op, board, states, tuple(codes), round, texts, error, round)

    def says_the_same(self, other: "Batch") -> bool:
        """Both must answer the same request."""
        if self.op == "price":
            return Answer(self, 0).value == Answer(other, 0).value
        return all(map(np.array_equal, self.codes, other.codes))


class Answer(NamedTuple):
    batch: Batch
    place: int
    grade: int = 0  # these are known once it is judged
    group: int = 0
    rank: int = 0  # of the answers in one state, the first with the highest rank is the worst

    @property
    def state(self) -> int:
        return self.batch.states.item(self.place)

    @property
    def codes(self) -> list[int]:
        return [field.item(self.place) for field in self.batch.codes]

    @property
    def raised(self) -> bool:
        return self.codes[0] == RAISED

    @property
    def decision(self) -> Decision:
        return Decision.of_codes(*self.codes)

    @property
    def value(self) -> tuple[object, ...]:
        """Equal for equal answers."""
        codes = self.codes
        return (*codes, codes[0] == NOT_A_VALUE and repr(self.said()))

    def said(self, field: int = 0) -> Any:
        """As the engine gave it: the claim or the bid, or with `field` 1 the square."""
        code, op = self.codes[field], self.batch.op
        if not 0 <= code < TOO_LARGE and self.batch.texts:
            return values_of(self.batch.texts[FIELDS[op][field]])[self.place]
        return RESULTS[code] if op == "outcome" else code


class Answers:
    """Batches of one seat and one kind of question, as columns with a row for each answer."""

    # The judge adds these two columns: each answer's `Grade`, and the key of its group of faults.
    # A key is the code of the cause, until a baseline adds to it (see `tally.py`). 0 is no fault.
    grades: Array
    groups: Array
    # By key: what a fault adds to its grade to give its rank. The log sets it.
    weights: Array = np.zeros(256, np.uint8)

    def __init__(self, batches: Iterable[Batch]) -> None:
        self.batches = list(batches)
        self.seat: Seat = self.batches[0].seat
        self.op: Op = self.batches[0].op
        self._sizes = [len(batch.states) for batch in self.batches]
        self._first_rows = [0, *accumulate(self._sizes)]

    @cached_property
    def boards(self) -> Array:
        return np.repeat([batch.board for batch in self.batches], self._sizes)

    @cached_property
    def states(self) -> Array:
        return np.concatenate([batch.states for batch in self.batches])

    @cached_property
    def codes(self) -> list[Array]:
        by_field = zip(*(batch.codes for batch in self.batches), strict=True)
        return [np.concatenate(field) for field in by_field]

    @property
    def decisions(self) -> Decisions:
        return Decisions(*self.codes)

    @cached_property
    def grid(self) -> tuple[Array, Array, Decisions]:
        """The three columns, to broadcast. Batches about the same states make a row each.

        That spares a full sweep about half of its arithmetic.
        """
        states, boards = self.batches[0].states, np.array([[one.board] for one in self.batches])
        # By value, since batches from different pages do not share their arrays.
        if any(batch.states.tobytes() != states.tobytes() for batch in self.batches):
            return self.boards, self.states, self.decisions
        return boards, states, Decisions(*(field.reshape(len(boards), -1) for field in self.codes))

    def __getitem__(self, row: int) -> Answer:
        number = bisect_right(self._first_rows, row) - 1
        place = row - self._first_rows[number]
        grade, group = self.grades.item(row), self.groups.item(row)
        return Answer(self.batches[number], place, grade, group, grade + self.weights.item(group))

    @cached_property
    def worst_rows(self) -> Array | slice:
        """A state counts once, by the first of its worst answers. By board, and then by state."""
        ends = [(one.board, one.states.item(0), one.states.item(-1)) for one in self.batches]
        if all((a, last) < (b, first) for (a, _, last), (b, first, _) in pairwise(ends)):
            return slice(None)  # no state has two answers, and they are in order
        keys, ranks = self.boards << 32 | self.states, self.grades + self.weights[self.groups]
        order = np.argsort(keys << 8 | 255 - ranks, kind="stable")  # the worst first
        return order[np.diff(keys[order], prepend=-1) != 0]

    def any_in_state(self, is_so: Array) -> Array:
        """For each row, whether that holds of some answer in its state."""
        if isinstance(self.worst_rows, slice):
            return is_so
        keys = self.boards << 32 | self.states
        return np.isin(keys, keys[is_so])
