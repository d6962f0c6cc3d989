"""Sets of whole numbers as runs: `3 7-9 12`."""

import re

import numpy as np

from .results import Array

_RUNS = re.compile(r"[0-9]{1,9}(-[0-9]{1,9})?( [0-9]{1,9}(-[0-9]{1,9})?)*")


def runs_of(mask: Array) -> list[tuple[int, int]]:
    """The first and the last place of each run of true values."""
    padded = np.concatenate([[False], mask, [False]])  # far quicker than np.diff's own padding
    edges: list[int] = np.flatnonzero(padded[1:] != padded[:-1]).tolist()
    return [(first, end - 1) for first, end in zip(edges[::2], edges[1::2], strict=True)]


def spell(mask: Array) -> str:
    return " ".join(str(a) if a == b else f"{a}-{b}" for a, b in runs_of(mask))


def mask_of(text: str, size: int) -> Array:
    if text and not _RUNS.fullmatch(text):
        raise ValueError(f"{text[:40]!r} is not a list of numbers and ranges")
    mask = np.zeros(size, np.bool_)
    for run in text.split():
        first, _, last = run.partition("-")
        if not int(first) <= int(last or first) < size:
            raise ValueError(f"{run} is not a range within 0-{size - 1}")
        mask[int(first) : int(last or first) + 1] = True
    return mask


def edit(text: str, size: int, places: Array, is_in: Array | bool) -> str:
    """The runs with some places put in or taken out."""
    mask = mask_of(text, size)
    mask[places] = is_in
    return spell(mask)
