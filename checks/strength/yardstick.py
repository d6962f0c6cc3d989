"""The perfect player's strength, which shows what another player's scores are worth."""

from ..model.meanwhile import meanwhile
from ..model.record import Strength
from ..play.players import BuiltIn
from ..settings.model import Settings
from ..truth.game import SolvedGame
from .measure import Sample, exact_strength, strategies
from .sampled import sampled_games


class Yardstick:
    """Its exact scores are worked out in a thread, while the other player is measured."""

    def __init__(self, game: SolvedGame, settings: Settings) -> None:
        self._game, self._settings = game, settings
        decide = BuiltIn(game, "perfect").decisions
        self._exact = meanwhile(lambda: exact_strength(strategies(game, decide, settings)))

    def like(self, other: Strength) -> Strength:
        """Exact or sampled, as the other is."""
        if other.exact:
            return self._exact.result()
        games = sampled_games(self._game, BuiltIn(self._game, "perfect"), self._settings)
        return Sample(games).strength()
