"""The strength of an engine that has just been audited, from the audit's answers if it has them."""

from ..judge.log import Log
from ..model.meanwhile import meanwhile
from ..model.record import Strength
from ..play.players import MustSample, Rated
from ..settings.model import Settings
from .deterministic import check_layer, from_log, unless_random
from .measure import Sample, exact_strength, strategies, strategy_of
from .sampled import sampled_games
from .yardstick import Yardstick


def strength_in_an_audit(
    log: Log, player: Rated, settings: Settings, always_sample: bool
) -> tuple[Strength, Strength | None]:
    """The engine's, and the perfect player's."""
    # From every stake the yardstick would double the cost of --strength.
    has_yardstick = settings.compare == "strength" or settings.stake is not None
    yardstick = Yardstick(log.game, settings) if has_yardstick else None
    try:
        if always_sample:
            raise MustSample("since the baseline's are")
        strength = _exact(log, player, settings)
    except MustSample as why:
        player.finish()
        strength = Sample(sampled_games(log.game, player, settings)).strength(str(why))
    player.finish()
    return strength, yardstick and yardstick.like(strength)


def _exact(log: Log, player: Rated, settings: Settings) -> Strength:
    """A gate asks every decision again, so that rare dice raise no false alarm."""
    game, in_full = log.game, settings.gates_on_strength
    if not log.repeatable:
        raise MustSample("since an engine is not repeatable")
    if not log.knows_whole_games():
        return exact_strength(strategies(game, unless_random(player, in_full=in_full), settings))
    begun = [meanwhile(strategy_of, game, from_log(log), settings, s) for s in settings.seats]
    by_seat = [one.result() for one in begun]
    strength = meanwhile(exact_strength, by_seat)
    for strategy in by_seat:
        for wanted in strategy.layers:
            made = [strategy.on[board].made for board, _ in wanted]
            check_layer(player, strategy.seat, wanted, made, in_full)
    return strength.result()
