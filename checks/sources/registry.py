"""Which source asks an engine in which scope."""

from ..model.terms import Scope
from .engine import EngineSource
from .live import LiveGames
from .own_games import OwnGames
from .sweep import Sweep

BY_SCOPE: dict[Scope, type[EngineSource]] = {
    "all": Sweep,
    "boundary": Sweep,
    "games": OwnGames,
    "live": LiveGames,
}
