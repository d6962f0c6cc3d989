"""Faults that are met only while the findings are proved, as when a witness is played out.

Which questions those are depends on the findings. So to log them all would make an unchanged engine
differ from its baseline. The report counts them apart, and the log takes those that could matter.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ..ask.answers import Answer
from ..judge.log import Log
from ..judge.tally import Group
from ..model.terms import FORFEITING

if TYPE_CHECKING:
    from .baseline import Baseline


def could_change_the_verdict(log: Log, baseline: Baseline[Any] | None) -> Callable[[Answer], bool]:
    kinds = log.kinds()

    def matters(fault: Answer) -> bool:
        seat, cause, _ = Group.of(fault.batch.seat, fault.group)
        is_first = (seat, cause.op, cause.kind) not in kinds
        if baseline is None:
            return is_first
        if is_first and cause.kind in FORFEITING and not baseline.has_accepted(seat, cause):
            return True
        # A random engine may answer a question alone otherwise than it did among others.
        is_unasked = not log.at(seat, cause.op, fault.batch.board, fault.state)
        return is_unasked and baseline.contradicts(fault)

    return matters
