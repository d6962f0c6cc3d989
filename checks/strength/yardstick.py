"""The perfect player's strength, which shows what another player's scores are worth."""

from collections.abc import Generator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from threading import Event

from ...solvers.rules import Seat
from ..ask.questions import Wanted
from ..model.meanwhile import meanwhile
from ..model.record import Strength
from ..play.players import BuiltIn
from ..settings.model import Settings
from ..truth.auctions import Decisions
from ..truth.game import SolvedGame
from .measure import Sample, exact_strength, strategies
from .sampled import sampled_games


@contextmanager
def exact_yardstick(game: SolvedGame, settings: Settings) -> Generator[Future[Strength]]:
    """It is worked out in a thread while another player is scored, and given up if that fails."""
    perfect, given_up = BuiltIn(game, "perfect"), Event()

    def decide(seat: Seat, wanted: Wanted) -> list[Decisions]:
        if given_up.is_set():
            raise CancelledError
        return perfect.decisions(seat, wanted)

    try:
        yield meanwhile(lambda: exact_strength(strategies(game, decide, settings)))
    finally:
        given_up.set()


def sampled_yardstick(game: SolvedGame, settings: Settings) -> Strength:
    return Sample(sampled_games(game, BuiltIn(game, "perfect"), settings)).strength()
