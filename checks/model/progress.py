"""A progress bar on standard error, drawn only where someone is watching."""

import sys
from collections.abc import Callable, Generator
from contextlib import contextmanager

Advance = Callable[[int], object]


def unwatched(_: int) -> None:
    pass


@contextmanager
def progress(label: str, total: int | None, unit: str, show: bool = True) -> Generator[Advance]:
    if not (show and sys.stderr.isatty()):
        yield unwatched
        return
    from tqdm import tqdm

    with tqdm(
        desc=label, total=total, unit=f" {unit}", unit_scale=True, leave=False, ncols=80
    ) as bar:
        yield bar.update
