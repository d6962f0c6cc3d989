"""What has been judged, compressed, so that memory follows the block and not the audit."""

import os
import pickle
import zlib
from tempfile import SpooledTemporaryFile
from threading import Lock
from typing import NamedTuple

from ...solvers.rules import SEATS, Seat
from ..ask.scope import Block
from ..truth.results import Array
from .blocks import Judged
from .tally import Tally

BYTES_IN_MEMORY = 16 << 20  # beyond this, in a file that has no name and so is never left behind


class Entry(NamedTuple):
    """One seat on one block, in the form in which it is kept, and sent between processes."""

    block: int
    seat: Seat
    tally: Tally
    packed: bytes
    boards: Array  # on which something was asked

    @staticmethod
    def of(block: Block, seat: Seat, judged: Judged, tally: Tally) -> "Entry":
        asked = [first.asked(first.ops[0]).any(axis=1) for first in judged.answers[:1]]
        boards = block.boards[asked[0]] if asked else block.boards[:0]
        return Entry(block.number, seat, tally, zlib.compress(pickle.dumps(judged), 1), boards)


class _Kept(NamedTuple):
    start: int  # in the file
    size: int
    tally: Tally
    boards: Array


class Store:
    """Safe from any thread. A later entry for a block and seat replaces the earlier one."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(BYTES_IN_MEMORY)  # noqa: SIM115
        self._lock = Lock()
        self._index: dict[tuple[int, Seat], _Kept] = {}
        self.revision = 0  # rises with each entry

    def close(self) -> None:
        self._file.close()

    def put(self, entry: Entry) -> None:
        with self._lock:
            start = self._file.seek(0, os.SEEK_END)
            size = self._file.write(entry.packed)
            self._index[entry.block, entry.seat] = _Kept(start, size, entry.tally, entry.boards)
            self.revision += 1

    def get(self, block: Block, seat: Seat) -> Judged:
        if not (kept := self._index.get((block.number, seat))):
            return Judged([], {})
        with self._lock:
            self._file.seek(kept.start)
            packed = self._file.read(kept.size)
        return pickle.loads(zlib.decompress(packed))

    def boards(self, block: Block, seat: Seat) -> Array:
        """Those of the block on which the seat was asked."""
        kept = self._index.get((block.number, seat))
        return kept.boards if kept else block.boards[:0]

    def tallies(self, seat: Seat | None = None) -> list[Tally]:
        """In the order of the blocks, whatever the order in which they came."""
        with self._lock:
            in_order = sorted(self._index, key=lambda key: (key[0], SEATS.index(key[1])))
            return [self._index[key].tally for key in in_order if seat in (None, key[1])]
