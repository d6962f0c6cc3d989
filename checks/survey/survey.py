"""Asks an engine all that the scope covers, on several processes, and spools the answers."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import groupby
from math import ceil

import numpy as np

from ...solvers.brute.table import Array
from ...solvers.rules import Seat
from ..engines.engine import Engine
from ..engines.pool import share_out
from ..engines.values import UNASKED
from ..judge.reach import Reach
from ..progress import Advance, unwatched
from ..settings.model import Settings
from ..states import Truth, by_stake, holders
from .blocks import Block, blocks_of
from .questions import Questions
from .spool import Spool
from .thresholds import near_boundary

BOARDS_ASKED_AGAIN = 64  # at most, for each seat


class Survey:
    def __init__(self, truth: Truth, settings: Settings, spool: Spool) -> None:
        self.truth, self.settings, self.spool = truth, settings, spool
        self.blocks = blocks_of(truth, settings.seats)
        self.questions = Questions(truth, settings.seed)
        self._near_boundary = cache(self._boundary_row)

    @property
    def decisions_for_a_seat(self) -> int:
        return int(np.count_nonzero(self.truth.tree.is_open)) * self.truth.purses.size

    @property
    def planned(self) -> int | None:
        """How many decisions the scope covers, if that is known beforehand."""
        return (
            self.decisions_for_a_seat * len(self.settings.seats)
            if self.settings.scope == "all"
            else None
        )

    def starts(self, seat: Seat) -> Array:
        """The states of the empty board from which the scope speaks of whole games."""
        stake = self.settings.stake
        stakes = slice(None) if stake is None else slice(stake, stake + 1)
        tokens = holders(self.truth.rules, self.settings.token)
        return np.concatenate([by_stake(self.truth, seat, token)[stakes] for token in tokens])

    def ask(
        self, engines: Sequence[Engine], blocks: Sequence[Block], advance: Advance = unwatched
    ) -> None:
        """Raises the first fault, which stops every engine. All answers so far are in the spool."""
        if self.settings.scope == "games":
            self._follow_games(engines, blocks, advance)
        else:
            share_out(engines, partial(self._ask_block, self._wanted, advance), blocks)

    def ask_again(self, engine: Engine) -> tuple[int, bool]:
        """Repeat a sample of the requests: how many decisions, and whether nothing changed.

        An answer that did change is spooled, to be judged like any other.
        """
        count, repeatable = 0, True
        for block in self._sample():
            for first in self.spool.sheets(block)[:1]:
                wanted = first.codes("play") != UNASKED
                row = int(wanted.sum(axis=1).argmax())
                wanted[np.arange(len(wanted)) != row] = False
                again = self.questions.blank_sheet(first.round, first.ops, len(wanted))
                self.questions.fill(again, engine, block.seat, block.boards, wanted)
                count += int(wanted.sum())
                if not again.same_row(first, row):
                    repeatable = False
                    self.spool.add_sheet(block, again)
        return count, repeatable

    def _sample(self) -> Iterator[Block]:
        """Spread over each seat's layers, from the empty board, where engines like to vary."""
        for seat in self.settings.seats:
            blocks = [block for block in reversed(self.blocks) if block.seat == seat]
            yield from blocks[:: ceil(len(blocks) / BOARDS_ASKED_AGAIN)]

    def _ask_block(
        self, wanted_in: Callable[[Block], Array], advance: Advance, engine: Engine, block: Block
    ) -> None:
        wanted = wanted_in(block)
        if not engine.ops:
            engine.start()
        for round in range(self.settings.repeat) if wanted.any() else ():
            sheet = self.questions.blank_sheet(round, engine.ops, len(block.boards))
            try:
                self.questions.fill(sheet, engine, block.seat, block.boards, wanted, advance)
            finally:
                self.spool.add_sheet(block, sheet)

    def _wanted(self, block: Block) -> Array:
        if self.settings.scope == "all":
            return np.ones((len(block.boards), self.truth.purses.size), np.bool_)
        tables = self.truth.guarantees(block.seat), self.truth.with_luck(block.seat)
        rows = zip(*(table.row_of[block.boards].tolist() for table in tables), strict=True)
        return np.stack([self._near_boundary(block.seat, *pair) for pair in rows])

    def _boundary_row(self, seat: Seat, row: int, lucky_row: int) -> Array:
        rows = self.truth.guarantees(seat).rows[row], self.truth.with_luck(seat).rows[lucky_row]
        return near_boundary(self.truth.purses, rows[0]) | near_boundary(self.truth.purses, rows[1])

    def _follow_games(
        self, engines: Sequence[Engine], blocks: Sequence[Block], advance: Advance
    ) -> None:
        """Each layer's answers decide which states of the next can arise."""
        reach = {
            seat: Reach(self.truth, seat, self.starts(seat), unknown_ties=True)
            for seat in self.settings.seats
            if any(block.seat == seat for block in blocks)
        }

        def reached(block: Block) -> Array:
            return reach[block.seat].on(block.boards)

        for _, group in groupby(reversed(blocks), lambda block: block.marks):
            layer = list(group)
            share_out(engines, partial(self._ask_block, reached, advance), layer)
            for block in layer:
                for sheet in self.spool.sheets(block):
                    reach[block.seat].follow(block.boards, sheet.decisions)
