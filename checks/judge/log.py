"""The log of an audit: every answer with its grade, whatever its source.

It is kept in pages. All but the first few are compressed, so that memory follows the page and not
the audit. A page has one seat's answers to one kind of question on some boards. No board is on two
such pages.
"""

import os
import pickle
import weakref
import zlib
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from copy import copy
from functools import lru_cache
from itertools import groupby
from tempfile import SpooledTemporaryFile
from threading import Lock
from typing import TYPE_CHECKING

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ...solvers.rules import Seat
from ..ask.answers import Answer, Answers, Batch
from ..model.coverage import Coverage
from ..model.failure import Failure
from ..model.terms import KINDS, Kind, Op
from ..truth.game import SolvedGame
from ..truth.results import Array
from .double_check import confirm_a_sample
from .grading import grade
from .tally import Tally, count, weights, with_novelties

if TYPE_CHECKING:  # so that a sweep spends no time importing it
    from ..ask.live import PlayedGame

ANSWERS_UNPACKED = 20_000  # packing takes a small audit about as long as grading
BYTES_IN_MEMORY = 16 << 20  # beyond this, in a file that has no name and so is never left behind


class Page(Struct, eq=False):
    seat: Seat
    op: Op
    boards: Array  # rising
    tally: Tally
    unpacked: Answers | None = None
    start: int = 0  # where its answers are in the log's file, if they are packed
    size: int = 0


class Log:
    """Threads may add answers at once, if they are on different boards."""

    def __init__(
        self, game: SolvedGame, coverage: Coverage, fail_on: Container[Kind] = KINDS
    ) -> None:
        self.game, self.coverage, self.seed = game, coverage, coverage.seed or 0
        self.plays = "play" in coverage.questions
        # From the baseline, for each start: whether the engine could be beaten, and what it got.
        self.starts_before: dict[Seat, tuple[Array, Array]] = {}
        self.games: list[PlayedGame] = []  # whole games that were really played
        self.failure: Failure | None = None  # what cut the asking short
        self.first_failure: Failure | None = None  # of the engine, even if a restart made up for it
        self.restarts = 0
        self.asked_again = 0  # decisions
        self.repeatable = True
        self._weights = weights(fail_on)
        self._pages: dict[tuple[Seat, Op, int], Page] = {}  # by its first board
        # For each board, the page that holds it.
        self._page_of: dict[tuple[Seat, Op], dict[int, Page]] = defaultdict(dict)
        self._file, self._lock = SpooledTemporaryFile(BYTES_IN_MEMORY), Lock()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._answers_added, self._recently_read = 0, lru_cache(12)(self._read)

    def add(self, batches: Iterable[Batch]) -> None:
        """Grade some answers, and keep them beside any earlier ones on the same boards."""
        pages: dict[tuple[Seat, Op, int, Page | None], list[Batch]] = defaultdict(list)
        for batch in batches:
            page = self._page_of[batch.seat, batch.op].get(batch.board)
            layer = self.game.boards.marks.item(batch.board)
            pages[batch.seat, batch.op, layer, page].append(batch)
        for (*_, page), some in pages.items():
            if page:
                earlier = self._recently_read(page).batches
                some = earlier + [replace(one, asking=earlier[-1].asking + 1) for one in some]
            confirm_a_sample(self.game, answers := self.graded(some), self.seed)
            self.add_page(answers)

    def graded(self, batches: Iterable[Batch]) -> Answers:
        """Grade some answers without adding them to the log."""
        grade(self.game, answers := Answers(batches))
        answers.weights = self._weights
        return answers

    def add_page(self, graded: Answers, before: Array | None = None) -> None:
        boards = np.array(sorted({batch.board for batch in graded.batches}))
        page = Page(graded.seat, graded.op, boards, count(self.game, graded, before))
        with self._lock:
            self._answers_added += len(graded.grades)
        if self._answers_added <= ANSWERS_UNPACKED:
            self.put(replace(page, unpacked=graded))
        else:
            self.put(page, _pack(graded))

    def compare_with(self, grades_before: Callable[[Answers], Array]) -> None:
        """Count all pages again, and tell the faults that a baseline knows from the others."""
        for answers in self.read(self.pages()):
            before = grades_before(answers)
            answers.groups = with_novelties(answers, before)
            self.add_page(answers, before)

    def put(self, page: Page, packed: bytes = b"") -> None:
        with self._lock:
            page.start, page.size = self._file.seek(0, os.SEEK_END), self._file.write(packed)
            self._pages[page.seat, page.op, page.boards.item(0)] = page
            self._page_of[page.seat, page.op] |= dict.fromkeys(page.boards.tolist(), page)

    def add_others(self, packed: Iterable[tuple[Page, bytes]]) -> None:
        """Another process's answers to questions that may be in this log already."""
        for _, answers in packed:
            self.add(pickle.loads(zlib.decompress(answers))[0])

    def packed(self) -> list[tuple[Page, bytes]]:
        """For `put` in another process."""
        return [(replace(page, unpacked=None), self._packed(page)) for page in self.pages()]

    def pages(self, seat: Seat | None = None, op: Op | None = None) -> list[Page]:
        """Those with the fewest marks first."""
        pages = (p for p in self._pages.values() if seat in (None, p.seat) and op in (None, p.op))
        return sorted(pages, key=lambda page: (page.boards[0], page.seat, page.op))

    def play_pages_by_layer(self, seat: Seat) -> list[list[Page]]:
        """Those with the fewest marks first."""
        pages, marks = self.pages(seat, "play"), self.game.boards.marks
        return [list(layer) for _, layer in groupby(pages, lambda page: marks[page.boards[0]])]

    def boards(self, seat: Seat | None = None) -> Array:
        """Those with an answer."""
        return np.array(sorted({b for page in self.pages(seat) for b in page.boards.tolist()}), int)

    def read(self, pages: Iterable[Page]) -> Iterator[Answers]:
        return map(self._read, pages)

    def page_with(self, seat: Seat, op: Op, board: int) -> Answers | None:
        page = self._page_of[seat, op].get(board)
        return page and self._recently_read(page)

    def on_board(self, seat: Seat, op: Op, board: int) -> list[Batch]:
        """In the order of asking."""
        page = self.page_with(seat, op, board)
        return [batch for batch in page.batches if batch.board == board] if page else []

    def at(self, seat: Seat, op: Op, board: int, state: int) -> list[Answer]:
        """Every answer in one state, in the order of asking."""
        if not (page := self.page_with(seat, op, board)):
            return []
        there = (page.boards == board) & ((page.states == state) | (op == "price"))
        return [page[row] for row in np.flatnonzero(there).tolist()]

    def tally(self, seat: Seat | None = None) -> Tally:
        return Tally.total(page.tally for page in self.pages(seat))

    def kinds(self) -> set[tuple[Seat, Op, Kind]]:
        """The faults that it has."""
        return {(seat, cause.op, cause.kind) for seat, cause, _ in self.tally().groups}

    def real_starts(self, seat: Seat) -> Array:
        """The states in which the engine's real games begin: all, unless the user names some."""
        return self.game.states.starts(seat, self.coverage.stake, self.coverage.token)

    def knows_whole_games(self) -> bool:
        """Whether it has every decision that can arise from the starts."""
        everything = self.tally().decisions == self.game.decisions * len(self.coverage.seats)
        return not (self.failure or self.games) and (everything or self.coverage.follows_games)

    def _read(self, page: Page) -> Answers:
        if page.unpacked:
            return copy(page.unpacked)
        batches, grades, groups = pickle.loads(zlib.decompress(self._packed(page)))
        answers = Answers(batches)
        answers.grades, answers.groups, answers.weights = grades, groups, self._weights
        return answers

    def _packed(self, page: Page) -> bytes:
        if page.unpacked:
            return _pack(page.unpacked)
        with self._lock:
            self._file.seek(page.start)
            return self._file.read(page.size)


def _pack(answers: Answers) -> bytes:
    return zlib.compress(pickle.dumps((answers.batches, answers.grades, answers.groups)), 1)
