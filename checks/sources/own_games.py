"""The scope `games`: a sweep of all that the engine's own games can reach, against any opponent."""

import numpy as np

from ...solvers.rules import Seat
from ..ask.questions import Wanted
from ..ask.reach import Reach
from ..judge.log import Log
from ..model.progress import progress
from ..settings.host import Shard
from ..truth.results import Array
from .sweep import Choose, Sweep


class OwnGames(Sweep):
    refuses = Sweep.refuses | {
        "limit": "--limit does not go with --scope games",
        "compare": "--compare counts needs the same questions in every run: "
        "--scope all, boundary or live",
    }
    can_be_sharded = False

    def _ask(self, log: Log, shard: Shard) -> None:
        """From the empty board on, each layer's answers decide what the next one asks."""
        game, seats = log.game, self.settings.seats
        reach = {s: Reach(game, s, log.real_starts(s), unknown_ties=True) for s in seats}

        def reached(seat: Seat, boards: Array) -> Wanted:
            asked: list[int] = boards[reach[seat].sizes(boards) > 0].tolist()
            return [(board, reach[seat].states(board)) for board in asked]

        with progress("Asking", None, "decisions", self._watcher.bar) as bar:
            advance = self._forecast(None, "--scope all --limit").watching(bar)
            for layer in game.boards.layers:
                sizes: dict[Seat, Array] = {s: np.zeros(game.boards.size, np.int64) for s in seats}
                for seat in seats:
                    sizes[seat][layer] = reach[seat].sizes(layer)
                self._ask_in_blocks(log, sizes, reached, shard, advance)
                pages = (page for page in log.pages(op="play") if page.boards[0] >= layer[0])
                for answers, _, _ in log.read(pages):
                    reach[answers.seat].follow(answers.boards, answers.states, answers.decisions)

    def _asked(self, log: Log, seat: Seat) -> tuple[Array, Choose]:
        def logged(seat: Seat, boards: Array) -> Wanted:
            on_boards = ((board, log.on_board(seat, "play", board)) for board in boards.tolist())
            return [(b, np.unique(np.hstack([one.states for one in on]))) for b, on in on_boards]

        return log.boards(seat), logged
