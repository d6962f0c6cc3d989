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


def at_a_threshold(states: States, guarantees: Array) -> Array:
    """`distances(...) == 0`, but quicker."""
    poorer = states.number(np.maximum(states.mine - 1, 0), states.theirs, states.holds)
    return guarantees != guarantees[:, poorer]


def near_boundary(states: States, guarantees: Array) -> Array:
    """The two states on each side of a threshold in either purse, and empty purses."""
    away = [distances(states, guarantees)]
    if states.rules.to_bank:  # else the other's purse falls as the seat's own rises
        away.append(_from_a_change(guarantees, np.roll(states.theirs, 1) == 0))
    near = np.any([(distance >= -2) & (distance <= 1) for distance in away], axis=0)
    return near | (states.mine == 0) | (states.theirs == 0)


def _from_a_change(guarantees: Array, lane_starts: Array) -> Array:
    """How far each state lies beyond the nearest change of guarantee in its lane of states."""
    # With a wide gap between the lanes, a change in another lane is never near.
    places = (np.arange(len(lane_starts)) + NO_THRESHOLD * np.cumsum(lane_starts)).astype(np.int32)
    changes = (guarantees != np.roll(guarantees, 1, axis=1)) & ~lane_starts
    behind = places - np.maximum.accumulate(np.where(changes, places, 0), axis=1)
    later = np.where(changes, places, places[-1] + NO_THRESHOLD)[:, ::-1]
    ahead = places - np.minimum.accumulate(later, axis=1)[:, ::-1]
    # Two coins short of a threshold is as near as one coin above it.
    nearest = np.where(behind < -ahead, behind, ahead)
    return np.where(abs(nearest) < NO_THRESHOLD, nearest, NO_THRESHOLD).astype(np.int16)
