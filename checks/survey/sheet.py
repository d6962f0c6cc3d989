"""An engine's answers for one block, in one round of asking."""

from typing import Any, NamedTuple

import numpy as np

from ...solvers.brute.table import Array
from ..engines.protocol import FIELDS, Reply
from ..engines.values import NOT_A_VALUE, RAISED, TOO_LARGE, UNASKED, values_of
from ..report.record import RESULTS, Op
from ..text import excerpt


class Decisions(NamedTuple):
    """Arrays of one shape. A negative entry is one of the codes in `values.py`."""

    bids: Array
    squares: Array
    spends: Array


class Place(NamedTuple):
    """Where the reply to one request goes: a board's row, and states with the same token."""

    op: Op
    row: int
    states: Array


class _Verbatim(NamedTuple):
    states: Array
    texts: dict[str, bytes]
    error: str


class Sheet:
    """Each field has a row for each board, and a column for each state (one, for the price)."""

    def __init__(self, round: int, ops: list[Op], boards: int, states: int) -> None:
        self.round = round
        self.ops = ops
        self.fields: dict[str, Array] = {
            name: np.full(
                (boards, 1 if op == "price" else states),
                1 if name == "spend" else UNASKED,
                np.int16 if name in ("bids", "squares") else np.int8,
            )
            for op in ops
            for name in FIELDS[op]
        }
        self._verbatim: dict[tuple[Op, int], list[_Verbatim]] = {}

    @property
    def decisions(self) -> Decisions:
        return Decisions(*(self.fields[name] for name in FIELDS["play"]))

    def codes(self, op: Op) -> Array:
        """The field that tells whether a state was asked, and whether the engine raised."""
        return self.fields[FIELDS[op][0]]

    def enter(self, place: Place, reply: Reply) -> None:
        op, row, states = place
        whole_row = len(states) == self.codes(op).shape[1]
        for name, column in reply.columns.items():
            self.fields[name][row, slice(None) if whole_row else states] = column.codes
        if reply.failed:
            self.codes(op)[row, states[reply.failed]] = RAISED
        texts = {name: column.text for name, column in reply.columns.items() if column.lossy}
        if texts or reply.failed:
            error = reply.error if len(reply.error) < 6000 else excerpt(reply.error)
            self._verbatim.setdefault((op, row), []).append(_Verbatim(states, texts, error))

    def one_row(self, op: Op, row: int) -> "Sheet":
        part = Sheet(self.round, [], 1, 0)
        part.ops = [op]
        part.fields = {name: self.fields[name][row : row + 1] for name in FIELDS[op]}
        part._verbatim = {(op, 0): self._verbatim.get((op, row), [])}
        return part

    def same_row(self, other: "Sheet", row: int) -> bool:
        if "price" in self.ops and self.codes("price")[row, 0] == NOT_A_VALUE:
            prices = (sheet._kept("price", row, 0) for sheet in (self, other))
            if len({kept.texts["price"] if kept else None for kept in prices}) > 1:
                return False
        return all(
            (codes[row] == other.fields[name][row]).all() for name, codes in self.fields.items()
        )

    def said(self, op: Op, name: str, row: int, state: int) -> Any:
        """A value as the engine gave it."""
        code = int(self.fields[name][row, state])
        kept = self._kept(op, row, state)
        if kept and name in kept.texts and not 0 <= code < TOO_LARGE:
            return values_of(kept.texts[name])[int(np.searchsorted(kept.states, state))]
        assert code > NOT_A_VALUE
        return RESULTS[code] if op == "outcome" else bool(code) if name == "spend" else code

    def first_error(self, op: Op, row: int, state: int) -> tuple[int, str]:
        """The first state of the same request in which the engine raised, and its words there."""
        kept = self._kept(op, row, state)
        assert kept is not None
        return int(kept.states[self.codes(op)[row, kept.states] == RAISED][0]), kept.error

    def _kept(self, op: Op, row: int, state: int) -> _Verbatim | None:
        return next(
            (kept for kept in self._verbatim.get((op, row), ()) if state in kept.states), None
        )
