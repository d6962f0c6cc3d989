"""Asking an engine for its mixes and its squares, and noting each answer that forfeits."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...solvers.rules import Seat
from ..ask.answers import Answer, Batch
from ..ask.questions import Questions, StatesByBoard
from ..engines.engine import Engine
from ..engines.values import RAISED, items_of, shown
from ..model.finding import Said
from ..model.progress import Advance, ignore
from ..model.terms import Op, Position
from ..model.text import excerpt, one_line
from ..truth.boards import NO_BOARD
from ..truth.game import SolvedGame
from ..truth.results import Array
from .weights import NO_MIX, WeightLists

WEIGHTS_IN_A_RESPONSE = 200_000  # so that its line stays well within the protocol's limit
NO_SQUARE = -1


class Fault(NamedTuple):
    op: Op
    cause: str
    position: Position
    said: Said
    error: str | None


class Faults:
    """One seat's, by cause: how many, and the first."""

    def __init__(self) -> None:
        self.counts, self.firsts = Counter[str](), dict[str, Fault]()


class DiceAsker:
    def __init__(
        self, game: SolvedGame, engine: Engine, seed: int, lists: WeightLists | None = None
    ) -> None:
        """Two engines that share their `lists` have the same number for the same mix."""
        self.game, self.engine, self.lists = game, engine, lists or WeightLists()
        self.advance: Advance = ignore
        self._questions = Questions(game, seed)

    def mixes(
        self, seat: Seat, wanted: StatesByBoard, faults: Faults, round: int = 0
    ) -> list[Array]:
        """For each board, in its states: the number of the list, or NO_MIX."""

        def read(batch: Batch) -> Array:
            assert batch.texts
            texts, purses = items_of(batch.texts["weights"]), self.game.states.mine[batch.states]
            found = list(map(self.lists.number, texts, purses.tolist()))
            for at in np.flatnonzero(batch.codes[0] == RAISED).tolist():
                found[at] = "bids_raised"
            for at, number in enumerate(found):
                if cause := number if isinstance(number, str) else self._if_illegal(number):
                    said = one_line(texts[at][:100].decode(errors="replace"), 80)
                    self._note(faults, batch, at, cause, said)
            return np.array([NO_MIX if isinstance(one, str) else one for one in found], np.int32)

        return self._ask("bids", seat, wanted, round, read)

    def squares(
        self, seat: Seat, wanted: StatesByBoard, faults: Faults, round: int = 0
    ) -> list[Array]:
        """For each board, in its states: a free square, or NO_SQUARE."""

        def read(batch: Batch) -> Array:
            is_free = self.game.boards.after(seat, batch.board, batch.codes[0]) != NO_BOARD
            for at in np.flatnonzero(~is_free).tolist():
                cause = "place_raised" if Answer(batch, at).raised else "square_not_free"
                is_first = cause not in faults.firsts  # to read what it said is slow
                said = shown(Answer(batch, at).said()) if is_first else None
                self._note(faults, batch, at, cause, said)
            return np.where(is_free, batch.codes[0], NO_SQUARE).astype(np.int8)

        return self._ask("place", seat, wanted, round, read)

    def _if_illegal(self, number: int) -> str | None:
        """Such a list is still a mix: only that bid forfeits."""
        if self.game.rules.min_bid and len(self.lists[number]) > 1 and self.lists[number][0]:
            return "weight_below_minimum"
        return None

    def _ask(
        self, op: Op, seat: Seat, wanted: StatesByBoard, round: int, read: Callable[[Batch], Array]
    ) -> list[Array]:
        step = WEIGHTS_IN_A_RESPONSE // (self.game.rules.pot + 1)
        parts = [(b, s[at : at + step]) for b, s in wanted for at in range(0, len(s), step)]
        heard = {
            (batch.board, batch.states.item(0)): read(batch)
            for batch in self._questions.ask(self.engine, seat, parts, [op], round, self.advance)
        }
        by_board: dict[int, list[Array]] = {board: [np.zeros(0, np.int8)] for board, _ in wanted}
        for board, first in sorted(heard):
            by_board[board].append(heard[board, first])
        return list(map(np.concatenate, by_board.values()))

    def _note(self, faults: Faults, batch: Batch, at: int, cause: str, said: Said) -> None:
        faults.counts[cause] += 1
        if cause not in faults.firsts:
            position = self.game.position(batch.seat, batch.board, batch.states.item(at))
            error = excerpt(batch.error) if cause.endswith("_raised") else None
            faults.firsts[cause] = Fault(batch.op, cause, position, said, error)
