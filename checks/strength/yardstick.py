"""The perfect player's strength, which shows what another player's scores are worth."""

from collections.abc import Generator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from threading import Event

from ...solvers.rules import Seat
from ..ask.questions import StatesByBoard
from ..model.scores import Strength
from ..model.threads import in_a_thread
from ..play.built_in import BuiltInPlayer
from ..settings.model import Settings
from ..truth.auctions import Decisions
from ..truth.game import SolvedGame
from .measure import Sample, exact_strength, strategies
from .sampled import sampled_games


@contextmanager
def exact_yardstick(game: SolvedGame, settings: Settings) -> Generator[Future[Strength]]:
    """It is worked out in a thread while another player is scored, and given up if that fails."""
    perfect, given_up = BuiltInPlayer(game, "perfect"), Event()

    def decide(seat: Seat, wanted: StatesByBoard) -> list[Decisions]:
        if given_up.is_set():
            raise CancelledError
        return perfect.decisions(seat, wanted)

    try:
        yield in_a_thread(lambda: exact_strength(strategies(game, decide, settings)))
    finally:
        given_up.set()


def sampled_yardstick(game: SolvedGame, settings: Settings) -> Strength:
    return Sample(sampled_games(game, BuiltInPlayer(game, "perfect"), settings)).strength()
