"""The strengths of an old player and a new one, measured alike, and where the new one lost any."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ..model.comparison import ChangedDecision
from ..model.record import Sign, Strength
from ..play.players import MustSample, Rated
from ..settings.model import Settings
from ..truth.game import SolvedGame
from .costliest import FirstDifferences, costliest_decision
from .deterministic import unless_random
from .measure import Sample, exact_strength, strategies
from .sampled import sampled_games


class Measured(NamedTuple):
    old: Strength
    new: Strength
    costliest: Callable[[Sign], ChangedDecision | None]  # given what fell


def strengths_of(game: SolvedGame, old: Rated, new: Rated, settings: Settings) -> Measured:
    """If either must be sampled, both are."""
    try:
        return _exact(game, old, new, settings)
    except MustSample as why:
        old.finish()
        new.finish()
        return _sampled(game, old, new, settings, str(why))


def _exact(game: SolvedGame, old: Rated, new: Rated, settings: Settings) -> Measured:
    ask_old, ask_new = unless_random(old), unless_random(new)
    of_new = strategies(game, ask_new, settings)
    return Measured(
        exact_strength(strategies(game, ask_old, settings)),
        exact_strength(of_new),
        partial(costliest_decision, of_new, old.decisions),
    )


def _sampled(game: SolvedGame, old: Rated, new: Rated, settings: Settings, why: str) -> Measured:
    before, now, differences = Sample(), Sample(), FirstDifferences()
    games = (sampled_games(game, player, settings) for player in (old, new))
    for olds, news in zip(*games, strict=True):
        before.add(olds)
        now.add(news)
        differences.add(olds, news)
    return Measured(before.strength(why), now.strength(why), differences.costliest)
