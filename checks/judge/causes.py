"""Every way to be wrong, in two measures: a cause to group by, and a grade for the baseline."""

from enum import IntEnum
from typing import NamedTuple

from ..report.record import Op
from ..settings.model import Kind


class Cause(NamedTuple):
    op: Op
    kind: Kind
    name: str


# A cause's code is its place here plus one. 0 is no fault.
CAUSES = (
    Cause("play", "illegal", "bid_above_purse"),
    Cause("play", "illegal", "bid_below_minimum"),
    Cause("play", "illegal", "bid_not_whole"),
    Cause("play", "illegal", "square_not_free"),
    Cause("play", "illegal", "spend_not_boolean"),
    Cause("play", "error", "play_raised"),
    Cause("play", "win_lost", "bid_too_low"),
    Cause("play", "win_lost", "bid_too_high"),
    Cause("play", "win_lost", "wrong_square"),
    Cause("play", "draw_lost", "bid_too_low"),
    Cause("play", "draw_lost", "bid_too_high"),
    Cause("play", "draw_lost", "wrong_square"),
    Cause("outcome", "error", "outcome_raised"),
    Cause("outcome", "wrong_outcome", "wrong_outcome"),
    Cause("price", "error", "price_raised"),
    Cause("price", "wrong_price", "wrong_price"),
)


def code_of(kind: Kind, name: str) -> int:
    return next(code for code, cause in enumerate(CAUSES, 1) if cause[1:] == (kind, name))


class Grade(IntEnum):
    """Higher is worse. An illegal answer and an error are equally bad."""

    FINE = 0
    SECURES_DRAW = 1
    SECURES_LOSS = 2
    WRONG_CLAIM = 3
    FORFEIT = 4
