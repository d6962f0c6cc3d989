"""What a baseline knows of single answers, and how a fault stands to that."""

from collections.abc import Sequence
from typing import Protocol, get_args

import numpy as np

from ...solvers.rules import Seat
from ..ask.answers import Batch
from ..model.record import Novelty
from ..truth.results import Array
from .definition import FAULTY, Grade

NOVELTIES: tuple[Novelty, ...] = get_args(Novelty)
NOT_KNOWN = -1  # among results


class Known(Protocol):
    def grades(self, batches: Sequence[Batch]) -> Array:
        """For each answer, the baseline's grade there. UNASKED if it does not cover that state."""
        ...

    def beaten(self, seat: Seat, token: Seat | None) -> Array | bool:
        """By stake: whether the engine could be beaten from that start."""
        return False

    def results(self, seat: Seat, token: Seat | None) -> Array | int:
        """By stake: what the engine got against the best opponent."""
        return NOT_KNOWN


def novelties(before: Array, now: Array) -> Array:
    """From the grades in the baseline and now, each fault's place in NOVELTIES."""
    cases = {"uncovered": before == Grade.UNASKED, "new": before < FAULTY, "worse": now > before}
    places = [np.uint8(NOVELTIES.index(name)) for name in cases]
    return np.select(list(cases.values()), places, NOVELTIES.index("known"))
