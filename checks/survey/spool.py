"""What a run keeps between its passes, on disk, so that memory does not grow with the audit."""

import pickle
import zlib
from collections.abc import Iterator
from itertools import count, takewhile
from pathlib import Path
from typing import Any

from .blocks import Block
from .sheet import Sheet


class Spool:
    """A private temporary folder, which pytest's workers share with their controller."""

    def __init__(self, folder: str) -> None:
        self._folder = Path(folder)

    def put(self, name: str, value: object) -> None:
        draft = self._folder / f"{name}.part"  # a killed writer leaves nothing half written
        draft.write_bytes(zlib.compress(pickle.dumps(value), 1))
        draft.replace(self._folder / name)

    def get(self, name: str) -> Any:
        """The value, or None."""
        path = self._folder / name
        return pickle.loads(zlib.decompress(path.read_bytes())) if path.exists() else None

    def add_sheet(self, block: Block, sheet: Sheet) -> None:
        self.put(next(name for name in _names(block) if not self._has(name)), sheet)

    def sheets(self, block: Block) -> list[Sheet]:
        return [self.get(name) for name in takewhile(self._has, _names(block))]

    def _has(self, name: str) -> bool:
        return (self._folder / name).exists()


def _names(block: Block) -> Iterator[str]:
    return (f"sheet-{block.number}-{number}" for number in count())
