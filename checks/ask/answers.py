"""What an engine answered for one seat on some boards, in one round of asking."""

from typing import Any, NamedTuple

import numpy as np

from ..engines.protocol import FIELDS, Response
from ..engines.values import NOT_A_VALUE, RAISED, TOO_LARGE, UNASKED, values_of
from ..model.terms import RESULTS, Decision, Op
from ..model.text import excerpt
from ..truth.auctions import Decisions
from ..truth.results import Array


class Place(NamedTuple):
    """Where the response to one request goes: a board's row, and states with the same token."""

    op: Op
    row: int
    states: Array


class _Verbatim(NamedTuple):
    states: Array
    texts: dict[str, bytes]
    error: str


class Answers:
    """Each field has a row for each board, and a column for each state (one, for the price).

    A negative entry is one of the codes in `engines/values.py`.
    """

    def __init__(self, round: int, ops: list[Op], boards: int, states: int) -> None:
        self.round = round
        self.ops = ops
        self._fields: dict[str, Array] = {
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
        return Decisions(*(self._fields[name] for name in FIELDS["play"]))

    def decision(self, row: int, state: int) -> Decision:
        bid, square, spend = (part.item(row, state) for part in self.decisions)
        return Decision(bid, square, bool(spend) if spend >= 0 else None)

    def codes(self, op: Op) -> Array:
        """The field that tells whether a state was asked, and whether the engine raised."""
        return self._fields[FIELDS[op][0]]

    def asked(self, op: Op) -> Array:
        return self.codes(op) != UNASKED

    def states_asked(self, states: int) -> Array:
        """By board and state. A price stands for all of its board's states."""
        asked = self.asked(self.ops[0])
        return np.broadcast_to(asked, (len(asked), states)).copy()

    def enter(self, place: Place, response: Response) -> None:
        op, row, states = place
        whole_row = len(states) == self.codes(op).shape[1]
        for name, column in response.columns.items():
            self._fields[name][row, slice(None) if whole_row else states] = column.codes
        if response.failed:
            self.codes(op)[row, states[response.failed]] = RAISED
        texts = {name: column.text for name, column in response.columns.items() if column.lossy}
        if texts or response.failed:
            error = response.error if len(response.error) < 6000 else excerpt(response.error)
            self._verbatim.setdefault((op, row), []).append(_Verbatim(states, texts, error))

    def given(self, op: Op, row: int, state: int) -> list[object]:
        """One answer, to compare with another."""
        codes: list[object] = [self._fields[name].item(row, state) for name in FIELDS[op]]
        return [*codes, codes[0] == NOT_A_VALUE and repr(self.said(op, row, state))]

    def same_row(self, other: "Answers", row: int) -> bool:
        if "price" in self.ops and self.given("price", row, 0) != other.given("price", row, 0):
            return False
        return all(
            (codes[row] == other._fields[name][row]).all() for name, codes in self._fields.items()
        )

    def said(self, op: Op, row: int, state: int, field: str | None = None) -> Any:
        """A value as the engine gave it: the claim or the bid, unless another field is named."""
        field = field or FIELDS[op][0]
        code = int(self._fields[field][row, state])
        kept = self._kept(op, row, state)
        if kept and field in kept.texts and not 0 <= code < TOO_LARGE:
            return values_of(kept.texts[field])[int(np.searchsorted(kept.states, state))]
        assert code > NOT_A_VALUE
        return RESULTS[code] if op == "outcome" else code

    def first_error(self, op: Op, row: int, state: int) -> tuple[int, str]:
        """The first state of the same request in which the engine raised, and its words there."""
        kept = self._kept(op, row, state)
        assert kept is not None
        return int(kept.states[self.codes(op)[row, kept.states] == RAISED][0]), kept.error

    def _kept(self, op: Op, row: int, state: int) -> _Verbatim | None:
        return next(
            (kept for kept in self._verbatim.get((op, row), ()) if state in kept.states), None
        )
