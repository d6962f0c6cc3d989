"""The perfect player's strength, which shows what another player's scores are worth."""

from concurrent.futures import Future
from threading import Thread

from ..model.record import Strength
from ..play.players import BuiltIn
from ..settings.model import Settings
from ..truth.game import SolvedGame
from .measure import Sample, exact_strength, strategies
from .sampled import sampled_games


class Yardstick:
    """Its exact scores are worked out in a thread, while the other player is measured."""

    def __init__(self, game: SolvedGame, settings: Settings) -> None:
        self._game, self._settings, self._exact = game, settings, Future[Strength]()
        Thread(target=self._work_out, daemon=True).start()  # Ctrl-C need not wait for a daemon

    def like(self, other: Strength) -> Strength:
        """Exact or sampled, as the other is."""
        if other.exact:
            return self._exact.result()
        games = sampled_games(self._game, BuiltIn(self._game, "perfect"), self._settings)
        return Sample(games).strength()

    def _work_out(self) -> None:
        try:
            decide = BuiltIn(self._game, "perfect").decisions
            self._exact.set_result(exact_strength(strategies(self._game, decide, self._settings)))
        except Exception as error:
            self._exact.set_exception(error)
