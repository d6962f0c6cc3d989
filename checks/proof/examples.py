"""One seat's groups of faults, and an example of each."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ...solvers.rules import Seat
from ..ask.scope import Block, Scope
from ..judge.blocks import Judged
from ..judge.grading import Graded
from ..judge.store import Store
from ..judge.tally import Group, Tally
from ..model.errors import BidcheckError
from ..model.record import Finding, Start
from ..model.terms import Op, Position
from ..model.text import excerpt
from ..truth.boards import EMPTY_BOARD
from ..truth.game import SolvedGame
from ..truth.results import Array
from .describe import describe
from .roots import Wrong


class Example(NamedTuple):
    """One fault of a group. Its witness is worked out only if it comes to be shown."""

    group: Group
    position: Position
    reachable: bool = False  # from the empty board, in the engine's own games
    loses_game: bool = False
    from_real_start: bool = False
    harshest: bool = False  # whether its witness must show the least that the engine gets


class SeatFaults:
    """All that claims need. Decisions need games too, which the subclasses find."""

    deepest_first = False

    def __init__(
        self, game: SolvedGame, scope: Scope, store: Store, tally: Tally, seat: Seat
    ) -> None:
        self._game, self._scope, self._store, self._tally = game, scope, store, tally
        self.seat: Seat = seat
        self._judged = lru_cache(16)(self._read)
        self._groups = {group.key: group for group in tally.groups if group.seat == seat}
        self.gets: Array = game.with_luck(seat)[EMPTY_BOARD]  # from each start

    @property
    def failure(self) -> BidcheckError | None:
        """How the engine failed, if it did while it was asked more."""
        return None

    def real_games(self) -> Iterator[tuple[Start, bool]]:
        """From each start that the user named. And whether it went worse than was known."""
        return iter(())

    def examples(self, beaten: Array, gets_less: Array) -> list[Example]:
        """The arrays mark the starts at which the engine is newly beaten, or gets less."""
        return self._with_the_rest({})

    def finding(self, example: Example) -> Finding:
        board, state = self._game.locate(example.position, self.seat)
        judged, row = self._on_board(board)
        return self._describe(example, judged.worst_round(example.group.cause.op, row, state), row)

    def wrong_claims(self) -> Iterator[Wrong]:
        """For a solver, whose errors are traced to their roots."""
        return iter(())

    def count(self, group: Group) -> int:
        return self._tally.groups[group]

    def group_at(self, op: Op, position: Position) -> Group | None:
        board, state = self._game.locate(position, self.seat)
        judged, row = self._on_board(board)
        keys = judged.keys.get(op)
        return None if keys is None else self._groups.get(keys.item(row, state * (op != "price")))

    def _with_the_rest(self, found: dict[Group, Example]) -> list[Example]:
        """For each group that has no example yet, its earliest fault, or its deepest."""
        for block in self._scope.blocks if self.deepest_first else self._scope.first_layer_first:
            if len(found) == len(self._groups):
                break
            for keys in self._judged(block.number).keys.values():
                for key, group in self._groups.items():
                    if group not in found and (faults := keys == key).any():
                        found[group] = Example(group, self._first(block, faults))
        return list(found.values())

    def _describe(self, example: Example, graded: Graded, row: int) -> Finding:
        op = example.group.cause.op
        finding = describe(self._game, op, self.seat, example.position, graded, row)
        assert finding is not None
        finding.count = self.count(example.group)
        finding.reachable, finding.loses_game = example.reachable, example.loses_game
        if finding.kind == "error":
            state = self._game.states.of(example.position, self.seat)
            finding.error = excerpt(graded.answers.first_error(op, row, state)[1])
        return finding

    def _read(self, block_number: int) -> Judged:
        return self._store.get(self._scope.blocks[block_number], self.seat)

    def _on_board(self, board: int) -> tuple[Judged, int]:
        block, row = self._scope.place_of(board)
        return self._judged(block.number), row

    def _first(self, block: Block, mask: Array) -> Position:
        row, state = divmod(int(mask.argmax()), mask.shape[1])
        return self._game.position(self.seat, int(block.boards[row]), state)
