"""An engine's mix and square in every state that its own games can reach, against any opponent."""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

import numpy as np

from ...solvers.rules import Seat
from ..ask.questions import StatesByBoard
from ..ask.reach import Reach
from ..model.errors import Refusal
from ..model.terms import Position
from ..truth.results import Array
from ..values.checker import MixedAuctions
from .asking import NO_SQUARE, DiceAsker, Faults

BIDS_AT_ONCE = 1 << 18
STATES_ASKED_AGAIN = 4096  # for each layer
CHANGED = (
    "{name} gave another answer to `{op}` on {board} when it was asked again. Exact scores need "
    "`bids` and `place` to follow from their arguments alone: bidcheck draws the bid."
)


class ByState(NamedTuple):
    states: Array  # rising
    answers: Array

    def at(self, some: Array | int) -> Array:
        return self.answers[self.states.searchsorted(some)]


class DiceStrategy:
    def __init__(self, dice: DiceAsker, seat: Seat, starts: Array) -> None:
        self.dice, self.game, self.starts, self.faults = dice, dice.game, starts, Faults()
        self.seat: Seat = seat
        # By board. A square is for a state as it is after an auction that the engine has won.
        self.mixes: dict[int, ByState] = {}
        self.squares: dict[int, ByState] = {}
        self.parts: list[Array] = []  # boards of one layer each, the emptiest first
        game, reach = self.game, Reach(self.game, seat, starts, unknown_ties=True)
        step = max(BIDS_AT_ONCE // (game.states.size * (game.rules.pot + 1)), 1)
        for layer in game.boards.layers:
            boards = layer[reach.sizes(layer) > 0]
            wanted = [(board, reach.states(board)) for board in boards.tolist()]
            self.mixes |= _by_board(wanted, dice.mixes(seat, wanted, self.faults))
            won: StatesByBoard = []
            for part in (boards[first : first + step] for first in range(0, len(boards), step)):
                self.parts.append(part)
                mixed = self.auctions(part)
                places = mixed.board_rows[mixed.mixes.mix_of]
                reach.follow_losses(mixed.auctions.branches, part, places)
                states = reach.states_after_wins(mixed.auctions.branches, len(part), places)
                won += zip(part.tolist(), states, strict=True)
            self.squares |= _by_board(won, dice.squares(seat, won, self.faults))
            for board in boards.tolist():
                reach.add(*self.after_its_marks(board))

    @property
    def forfeits(self) -> bool:
        return bool(self.faults.counts)

    @property
    def size(self) -> int:
        """How many answers it has."""
        return sum(len(one.states) for one in (*self.mixes.values(), *self.squares.values()))

    def auctions(self, boards: Array) -> MixedAuctions:
        """Those of all states that arise on some boards."""
        states, numbers = zip(*map(self.mixes.__getitem__, boards.tolist()), strict=True)
        places = np.repeat(np.arange(len(boards)), list(map(len, states)))
        mixes = self.dice.lists.mixes(np.concatenate(states), np.concatenate(numbers))
        return MixedAuctions(self.game, self.seat, mixes, places)

    def after_its_marks(self, board: int) -> tuple[Array, Array]:
        """The boards that it makes from one, and their states. A forfeit makes none."""
        states, squares = self.squares[board]
        is_free = squares != NO_SQUARE
        return self.game.boards.after(self.seat, board, squares[is_free]), states[is_free]

    def weights(self, position: Position) -> list[float]:
        """Adding up to 1. There are none where the engine gives no mix."""
        board, state = self.game.locate(position, self.seat)
        return self.dice.lists.shares(int(self.mixes[board].at(state)))

    def square(self, paid: Position) -> int | None:
        board, state = self.game.locate(paid, self.seat)
        return None if (square := int(self.squares[board].at(state))) == NO_SQUARE else square

    def check_again(self, in_full: bool) -> None:
        """Raises Refusal unless the engine keeps to it, with other seeds and in another order."""
        kinds = ("bids", self.mixes, self.dice.mixes), ("place", self.squares, self.dice.squares)
        for op, known, ask in kinds:
            for round, wanted in self._to_ask_again(known, in_full):
                again = ask(self.seat, wanted, Faults(), round)
                for (board, states), answers in zip(wanted, again, strict=True):
                    if not np.array_equal(known[board].at(states), answers):
                        raise self._changed(op, board)

    def _to_ask_again(
        self, known: dict[int, ByState], in_full: bool
    ) -> Iterator[tuple[int, StatesByBoard]]:
        """Early layers have few states and count most, so they are asked in several rounds."""
        for layer in self.game.boards.layers:
            whole = [(b, known[b].states) for b in layer[::-1].tolist() if b in known]
            if size := sum(len(states) for _, states in whole):
                step = 1 if in_full else ceil(size / STATES_ASKED_AGAIN)
                sample = [(board, states[board % step :: step]) for board, states in whole]
                rounds = min(ceil(STATES_ASKED_AGAIN / size), 8)
                yield from ((-1 - round, sample) for round in range(rounds))

    def _changed(self, op: str, board: int) -> Refusal:
        name, marks = self.dice.engine.name, self.game.boards.names[board]
        return Refusal(CHANGED.format(name=name, op=op, board=marks))


def _by_board(wanted: StatesByBoard, answers: list[Array]) -> dict[int, ByState]:
    return {b: ByState(states, some) for (b, states), some in zip(wanted, answers, strict=True)}
