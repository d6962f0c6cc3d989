"""The unit of asking and judging: one seat on a few open boards with the same number of marks."""

from typing import NamedTuple

from ...solvers.brute.table import Array
from ...solvers.rules import Seat
from ..states import Truth

# Small enough to stay in a processor's cache and to share out evenly, whatever the pot.
STATES_IN_A_BLOCK = 1 << 17
BOARDS_IN_A_BLOCK = 512


class Block(NamedTuple):
    number: int
    seat: Seat
    marks: int
    boards: Array


def blocks_of(truth: Truth, seats: tuple[Seat, ...]) -> list[Block]:
    """Last layer first, so that even a run that is cut short knows how its games go on."""
    step = min(max(STATES_IN_A_BLOCK // truth.purses.size, 1), BOARDS_IN_A_BLOCK)
    parts: list[tuple[Seat, int, Array]] = [
        (seat, marks, boards[start : start + step])
        for marks, boards in reversed(list(enumerate(truth.tree.layers)))
        for start in range(0, len(boards), step)
        for seat in seats
    ]
    return [Block(number, *part) for number, part in enumerate(parts)]
