"""A search for a random player's forfeits that are too rare for its sampled games to meet."""

from collections.abc import Iterable, Iterator

from ...solvers.rules import Seat
from ..ask.reach import Reach
from ..play.players import Rated
from .sampled import SampledGame
from .strategy import Strategy


class ForfeitSearch:
    """It asks the player once in each state, and follows that answer with every reply.

    From the starts alone, that would try just one of the player's random choices. So it also sets
    out from each state that the sampled games came to.
    """

    def __init__(self, player: Rated, from_the_starts: list[Strategy]) -> None:
        self._player, self._from_the_starts = player, from_the_starts
        self._met: dict[Seat, Reach] = {
            one.seat: Reach(one.game, one.seat, one.starts, unknown_ties=True)
            for one in from_the_starts
        }

    def noting(self, games: Iterable[SampledGame]) -> Iterator[SampledGame]:
        """Passes the games on, and remembers their states."""
        for one in games:
            if met := self._met.get(one.seat):
                for position in one.history.positions[: len(one.decisions)]:
                    met.add(position)
            yield one

    def strategies(self) -> list[Strategy]:
        """Asks the player, once its games are over."""
        decide = self._player.decisions
        return [one.extended_to(self._met[one.seat], decide) for one in self._from_the_starts]
