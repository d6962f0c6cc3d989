"""The log of an audit: every answer with its grade, whatever its source.

It is kept in compressed pages, so that memory follows the page and not the audit. A page has one
seat's answers to one kind of question on some boards. No board is on two such pages.
"""

import os
import pickle
import weakref
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from tempfile import SpooledTemporaryFile
from threading import Lock
from typing import NamedTuple

import numpy as np

from ...solvers.rules import Seat
from ..ask.answers import Answers, Batch
from ..ask.live import Played
from ..model.record import Failure
from ..model.terms import Op
from ..truth.game import SolvedGame
from ..truth.results import Array
from .double_check import confirm_a_sample
from .grading import Graded, Marked, grade
from .known import Known
from .tally import Tally, count

BYTES_IN_MEMORY = 16 << 20  # beyond this, in a file that has no name and so is never left behind


class Page(NamedTuple):
    seat: Seat
    op: Op
    boards: Array  # rising
    tally: Tally  # without a baseline
    start: int = 0  # of its compressed answers in the log's file
    size: int = 0


class Log:
    """Answers may be added from any thread."""

    def __init__(self, game: SolvedGame, seed: int) -> None:
        self.game, self.seed = game, seed
        self.games: list[Played] = []  # whole games that were really played
        self.failure: Failure | None = None  # what cut the asking short
        self.restarts = 0
        self.asked_again = 0  # decisions
        self.repeatable = True
        self._pages: dict[tuple[Seat, Op, int], Page] = {}  # by its first board
        self._first_board: dict[tuple[Seat, Op], dict[int, int]] = defaultdict(dict)  # of its page
        self._file, self._lock = SpooledTemporaryFile(BYTES_IN_MEMORY), Lock()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._recently_read = lru_cache(16)(self._read)

    def add(self, batches: Iterable[Batch]) -> None:
        """Grade some answers, and keep them beside any earlier ones on the same boards."""
        pages: dict[tuple[Seat, Op, int, int | None], list[Batch]] = defaultdict(list)
        for batch in batches:
            page = self._first_board[batch.seat, batch.op].get(batch.board)
            pages[batch.seat, batch.op, self.game.boards.marks.item(batch.board), page].append(
                batch
            )
        for (seat, op, _, page), some in pages.items():
            graded = grade(self.game, Answers(some))
            confirm_a_sample(self.game, graded, self.seed)
            earlier = None if page is None else self.page_with(seat, op, page)
            self.add_page(Graded.joined([earlier, graded]) if earlier else graded)

    def add_page(self, graded: Graded) -> None:
        answers, grades, causes = graded
        boards = np.unique([batch.board for batch in answers.batches])
        page = Page(answers.seat, answers.op, boards, count(self.game, graded))
        self.put(page, zlib.compress(pickle.dumps((answers.batches, grades, causes)), 1))

    def put(self, page: Page, packed: bytes) -> None:
        first = page.boards.item(0)
        with self._lock:
            start, size = self._file.seek(0, os.SEEK_END), self._file.write(packed)
            self._pages[page.seat, page.op, first] = page._replace(start=start, size=size)
            self._first_board[page.seat, page.op] |= dict.fromkeys(page.boards.tolist(), first)

    def packed(self) -> list[tuple[Page, bytes]]:
        """For `put` in another process."""
        return [(page, self._bytes(page.start, page.size)) for page in self.pages()]

    def pages(self, seat: Seat | None = None, op: Op | None = None) -> list[Page]:
        """Those with the fewest marks first."""
        pages = (p for p in self._pages.values() if seat in (None, p.seat) and op in (None, p.op))
        return sorted(pages, key=lambda page: (page.boards[0], page.seat, page.op))

    def boards(self, seat: Seat | None = None) -> Array:
        """Those with an answer."""
        return np.unique(np.concatenate([np.arange(0), *(p.boards for p in self.pages(seat))]))

    def read(self, pages: Iterable[Page]) -> Iterator[Graded]:
        return (self._read(page.start, page.size) for page in pages)

    def page_with(self, seat: Seat, op: Op, board: int) -> Graded | None:
        page = self._pages.get((seat, op, self._first_board[seat, op].get(board, -1)))
        return page and self._recently_read(page.start, page.size)

    def on_board(self, seat: Seat, op: Op, board: int) -> list[Batch]:
        """In the order of asking."""
        page = self.page_with(seat, op, board)
        return [batch for batch, _ in page.answers.on_board(board)] if page else []

    def at(self, seat: Seat, op: Op, board: int, state: int) -> list[Marked]:
        """Every answer in one state, in the order of asking."""
        page = self.page_with(seat, op, board)
        rows = page.answers.rows_at(board, 0 if op == "price" else state) if page else ()
        return [page.row(row) for row in rows if page]

    def tally(self, known: Known | None = None, seat: Seat | None = None) -> Tally:
        pages = self.pages(seat)
        if known is None:
            return Tally.total(page.tally for page in pages)
        return Tally.total(count(self.game, graded, known) for graded in self.read(pages))

    def _read(self, start: int, size: int) -> Graded:
        batches, grades, causes = pickle.loads(zlib.decompress(self._bytes(start, size)))
        return Graded(Answers(batches), grades, causes)

    def _bytes(self, start: int, size: int) -> bytes:
        with self._lock:
            self._file.seek(start)
            return self._file.read(size)
