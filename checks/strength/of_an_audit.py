"""The strength of an engine that has just been audited, from the audit's answers if it has them."""

from ..judge.log import Log
from ..model.record import Strength
from ..play.players import MustSample, Rated
from ..settings.model import Settings
from .deterministic import from_log, unless_random
from .measure import Sample, exact_strength, strategies
from .sampled import sampled_games
from .yardstick import Yardstick


def strength_in_an_audit(
    log: Log, player: Rated, settings: Settings, always_sample: bool
) -> tuple[Strength, Strength]:
    """The engine's, and the perfect player's."""
    yardstick = Yardstick(log.game, settings)
    try:
        if always_sample:
            raise MustSample("since the baseline's are")
        strength = _exact(log, player, settings)
    except MustSample as why:
        player.finish()
        strength = Sample(sampled_games(log.game, player, settings)).strength(str(why))
    return strength, yardstick.like(strength)


def _exact(log: Log, player: Rated, settings: Settings) -> Strength:
    if not log.repeatable:
        raise MustSample("since an engine is not repeatable")
    logged = from_log(log) if log.knows_whole_games() else None
    decide = unless_random(player, logged, in_full=settings.gates_on_strength)
    strength = exact_strength(strategies(log.game, decide, settings))
    player.finish()
    return strength
