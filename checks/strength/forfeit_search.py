"""A search for a random player's forfeits that are too rare for its sampled games to meet."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from ...solvers.rules import Seat
from ..ask.reach import Reach
from ..model.terms import Decision, Position
from ..play.players import ScoredPlayer
from ..truth.auctions import Auctions, Decisions
from .sampled import SampledGame
from .strategy import Strategy


class ForfeitSearch:
    """It asks the player once in each state, and follows that answer with every reply.

    From the starts alone, that would try just one of the player's random choices. So it also
    follows each decision that the player made in the sampled games.
    """

    def __init__(self, player: ScoredPlayer, from_the_starts: list[Strategy]) -> None:
        self._player, self._from_the_starts = player, from_the_starts
        self._made: dict[Seat, set[tuple[Position, Decision]]] = defaultdict(set)

    def noting(self, games: Iterable[SampledGame]) -> Iterator[SampledGame]:
        """Passes the games on, and remembers their decisions."""
        for one in games:
            self._made[one.seat].update(zip(one.history.positions, one.decisions, strict=False))
            yield one

    def strategies(self) -> list[Strategy]:
        """Asks the player, once its games are over."""
        decide = self._player.decisions
        return [
            one.extended_to(self._after_any_reply(one), decide) for one in self._from_the_starts
        ]

    def _after_any_reply(self, strategy: Strategy) -> Reach:
        game, seat = strategy.game, strategy.seat
        by_board: dict[int, list[tuple[int, ...]]] = defaultdict(list)
        for position, (bid, square, spend) in self._made[seat]:
            board, state = game.locate(position, seat)
            by_board[board].append((state, bid, square, -1 if spend is None else spend))
        reach = Reach(game, seat, strategy.starts, unknown_ties=True)
        for board, rows in by_board.items():
            states, *made = np.array(rows).T
            reach.follow(
                Auctions(game, seat, np.full_like(states, board), states, Decisions(*made))
            )
        return reach
