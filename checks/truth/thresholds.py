"""Where a seat's guarantee changes with the money, and how far each state is from there."""

import numpy as np

from .results import Array
from .states import States

NO_THRESHOLD = 2**15 - 1


def distances(states: States, guarantees: Array) -> Array:
    """The seat's coins less the nearest threshold: the first purse with a new guarantee.

    Here and below, `guarantees` has a row for each of some boards.
    """
    found = np.empty(guarantees.shape, np.int16)
    rising = states.by_mine
    found[:, rising] = _from_a_change(guarantees[:, rising], states.mine[rising] == 0)
    return found


def near_boundary(states: States, guarantees: Array) -> Array:
    """The two states on each side of a threshold in either purse, and empty purses."""
    near = (states.mine == 0) | (states.theirs == 0)
    as_they_pay = _from_a_change(guarantees, np.roll(states.theirs, 1) == 0)
    for distance in (distances(states, guarantees), as_they_pay):
        near = near | (distance >= -2) & (distance <= 1)
    return near


def _from_a_change(guarantees: Array, lane_starts: Array) -> Array:
    """How far each state lies beyond the nearest change of guarantee in its lane of states."""
    flat, starts = guarantees.ravel(), np.tile(lane_starts, len(guarantees))
    lane, places = np.cumsum(starts), np.arange(len(starts))
    changes = np.flatnonzero((flat != np.roll(flat, 1)) & ~starts)
    if not changes.size:
        return np.full(guarantees.shape, NO_THRESHOLD, np.int16)
    following = np.searchsorted(changes, places, side="right")
    around: Array = changes[np.clip([following - 1, following], 0, len(changes) - 1)]
    behind, ahead = (np.where(lane[near] == lane, places - near, NO_THRESHOLD) for near in around)
    # Two coins short of a threshold is as near as one coin above it.
    nearest = np.where(abs(2 * behind + 1) <= abs(2 * ahead + 1), behind, ahead)
    return nearest.astype(np.int16).reshape(guarantees.shape)
