"""Where a seat's guarantee changes with the money, and how far each state is from there."""

import numpy as np

from .results import Array
from .states import States

NO_THRESHOLD = 2**15 - 1


def distances(states: States, guarantees: Array) -> Array:
    """The seat's coins less the nearest threshold: the first purse with a new guarantee."""
    rising = np.lexsort((states.mine, states.theirs * states.rules.to_bank, states.holds))
    found = np.empty(states.size, np.int16)
    found[rising] = _along(guarantees[rising], states.mine[rising] == 0)
    return found


def near_boundary(states: States, guarantees: Array) -> Array:
    """The two states on each side of a threshold in either purse, and empty purses."""
    near = (states.mine == 0) | (states.theirs == 0)
    as_they_pay = _along(guarantees, np.roll(states.theirs, 1) == 0)
    for distance in (distances(states, guarantees), as_they_pay):
        near |= (distance >= -2) & (distance <= 1)
    return near


def _along(guarantees: Array, starts: Array) -> Array:
    lane, places = np.cumsum(starts), np.arange(len(starts))
    steps = np.flatnonzero((guarantees != np.roll(guarantees, 1)) & ~starts)
    if not steps.size:
        return np.full(len(starts), NO_THRESHOLD, np.int16)
    following = np.searchsorted(steps, places, side="right")
    around: Array = steps[np.clip([following - 1, following], 0, len(steps) - 1)]
    behind, ahead = (np.where(lane[step] == lane, places - step, NO_THRESHOLD) for step in around)
    # Two coins short of a threshold is as near as one coin above it.
    return np.where(abs(2 * behind + 1) <= abs(2 * ahead + 1), behind, ahead).astype(np.int16)
