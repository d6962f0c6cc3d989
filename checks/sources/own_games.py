"""The scope `games`: a sweep of all that the engine's own games can reach, against any opponent."""

from collections.abc import Iterator

import numpy as np

from ...solvers.rules import Seat
from ..ask.questions import StatesByBoard
from ..ask.reach import Reach
from ..judge.log import Log
from ..truth.auctions import Auctions
from ..truth.results import Array
from .sweep import Choose, Sweep


class OwnGames(Sweep):
    refuses = {
        "limit": "--limit does not go with --scope games",
        "statistical": "--compare counts needs the same questions in every run: "
        "--scope all, boundary or live",
    }
    can_be_sharded = False

    def _planned(self, log: Log) -> int:
        return 0

    def _passes(self, log: Log) -> Iterator[tuple[Array, Choose]]:
        """From the empty board on, each layer's answers decide what the next one asks."""
        game, seats = log.game, self.settings.seats
        reach = {
            seat: Reach(game, seat, log.real_starts(seat), unknown_ties=True) for seat in seats
        }

        def reached(seat: Seat, boards: Array) -> StatesByBoard:
            asked: list[int] = boards[reach[seat].sizes(boards) > 0].tolist()
            return [(board, reach[seat].states(board)) for board in asked]

        for layer in game.boards.layers:
            sizes = np.zeros((len(seats), game.boards.size), np.int64)
            sizes[:, layer] = [each.sizes(layer) for each in reach.values()]
            yield sizes, reached
            for answers in log.read(p for p in log.pages(op="play") if p.boards[0] >= layer[0]):
                seat, where = answers.seat, (answers.boards, answers.states)
                reach[seat].follow(Auctions(game, seat, *where, answers.decisions))

    def _asked(self, log: Log, seat: Seat) -> tuple[Array, Choose]:
        def logged(seat: Seat, boards: Array) -> StatesByBoard:
            on_boards = ((board, log.on_board(seat, "play", board)) for board in boards.tolist())
            return [(b, np.unique(np.hstack([one.states for one in on]))) for b, on in on_boards]

        return log.boards(seat), logged
