"""The scope `games`: a sweep of all that the engine's own games can reach, against any opponent."""

from collections.abc import Callable

import numpy as np

from ...solvers.rules import Seat
from ..ask.questions import Wanted
from ..ask.reach import Reach
from ..judge.log import Log
from ..model.record import Coverage
from ..settings.host import Shard
from ..settings.model import Settings, refuse_if
from ..truth.game import SolvedGame
from ..truth.results import Array
from .engine import NEEDS_PLAY
from .sweep import Choose, Sweep


class OwnGames(Sweep):
    def check(self) -> None:
        other_scopes = "--scope all, boundary or live"
        refuse_if(
            (
                self.settings.statistical,
                f"--compare counts needs the same questions in every run: {other_scopes}",
            ),
            ("play" not in self.ops, NEEDS_PLAY),
            (self.settings.limit, "--limit does not go with --scope games"),
        )
        super().check()

    @staticmethod
    def shards(settings: Settings, workers: int) -> int:
        return 1

    @staticmethod
    def states_asked(game: SolvedGame, run: Coverage) -> Callable[[Seat, int], Array] | None:
        return None

    def _ask(self, log: Log, shard: Shard) -> None:
        """From the empty board on, each layer's answers decide what the next one asks."""
        game, seats = log.game, self.settings.seats
        reach = {s: Reach(game, s, self._starts(game, s), unknown_ties=True) for s in seats}

        def reached(seat: Seat, boards: Array) -> Wanted:
            asked: list[int] = boards[reach[seat].sizes(boards) > 0].tolist()
            return [(board, reach[seat].states(board)) for board in asked]

        with self._progress(game) as advance:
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

    def _planned(self, game: SolvedGame) -> int | None:
        return None

    def _knows_whole_games(self, game: SolvedGame) -> bool:
        return True

    def _starts(self, game: SolvedGame, seat: Seat) -> Array:
        return self._named_starts(game, seat)
