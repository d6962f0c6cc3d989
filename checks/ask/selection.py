"""Which states a sweep asks about, and how boards are cut into blocks for asking."""

from collections.abc import Iterator

import numpy as np

from ...solvers.rules import Seat
from ..model.coverage import Coverage
from ..settings.caller import Shard
from ..truth.game import SolvedGame
from ..truth.results import Array
from ..truth.thresholds import near_boundary
from .priority import Priority
from .questions import StatesByBoard

# For each seat. Small enough to stay in a processor's cache, whatever the pot.
QUESTIONS_IN_A_BLOCK = 1 << 16
BOARDS_IN_A_BLOCK = 512


class Selection:
    """It follows from the solved game and the coverage alone, so a baseline need not list it."""

    def __init__(self, game: SolvedGame, coverage: Coverage) -> None:
        # A solver, which does not play, is asked about finished boards too.
        boards = np.flatnonzero(game.boards.is_open | ("play" not in coverage.questions))
        in_scope = STATES_BY_SCOPE[coverage.scope]
        self._in_scope: dict[Seat, dict[int, Array]] = {
            seat: dict(zip(boards.tolist(), in_scope(game, seat, boards), strict=True))
            for seat in coverage.seats
        }
        self.sizes: dict[Seat, Array] = {}  # by board, how many states are asked
        for seat, by_board in self._in_scope.items():
            self.sizes[seat] = np.zeros(game.boards.size, np.int64)
            self.sizes[seat][boards] = list(map(len, by_board.values()))
        self._priority = None
        if coverage.limit:
            self._priority = Priority(game, self.sizes, coverage.limit, coverage.seed or 0)
            self.sizes = self._priority.sizes
        self.total = sum(int(sizes.sum()) for sizes in self.sizes.values())

    def wanted(self, seat: Seat, boards: Array) -> StatesByBoard:
        asked: list[int] = boards[self.sizes[seat][boards] > 0].tolist()
        wanted = [(board, self._in_scope[seat][board]) for board in asked]
        return self._priority.within_limit(seat, wanted) if self._priority else wanted


def _every_state(game: SolvedGame, seat: Seat, boards: Array) -> list[Array]:
    return [game.states.all] * len(boards)


def _near_the_boundary(game: SolvedGame, seat: Seat, boards: Array) -> list[Array]:
    """Under an unknown tie rule there are two boundaries: with luck, and without."""

    def states_near(guarantees: Array) -> list[Array]:
        return list(map(np.flatnonzero, near_boundary(game.states, guarantees)))

    sure = game.guarantees[seat].per_board(states_near)(boards)
    if not game.rules.ties_unknown:
        return sure
    return list(map(np.union1d, sure, game.with_luck[seat].per_board(states_near)(boards)))


STATES_BY_SCOPE = {"all": _every_state, "boundary": _near_the_boundary}


def blocks(game: SolvedGame, sizes: Array, shard: Shard, at_least: int) -> Iterator[Array]:
    """The shard's boards, in blocks of about even work. A block's boards have equally many marks.

    `sizes` has a row for each seat: how many states of each board are asked. Boards with most
    marks come first, so that even a run that is cut short knows how its games go on.
    """
    work, marks = sizes.sum(axis=0), game.boards.marks.astype(np.int64)
    boards = np.flatnonzero(work)
    boards = boards[np.argsort(-marks[boards], kind="stable")]
    before = np.cumsum(work[boards]) - work[boards]
    parts = before * shard.of * at_least // max(work.sum(), 1)
    boards, parts = (column[parts // at_least == shard.number] for column in (boards, parts))
    cuts = np.flatnonzero(np.diff(parts) | np.diff(marks[boards])) + 1
    for part in np.split(boards, cuts) if boards.size else ():
        step = min(max(QUESTIONS_IN_A_BLOCK // int(sizes[:, part].max()), 1), BOARDS_IN_A_BLOCK)
        yield from np.split(part, range(step, len(part), step))
