"""An old player and a new one, measured alike, and where the new one lost any strength."""

from typing import NamedTuple

import numpy as np

from ..model.comparison import ChangedDecision
from ..model.record import Strength, StrengthChange
from ..model.terms import Position
from ..play.players import MustSample, Rated
from ..settings.model import Settings
from ..truth.game import SolvedGame
from .costliest import FirstDifferences, costliest_decision
from .deterministic import check_again, unless_random
from .measure import Sample, exact_strength, strategies
from .sampled import sampled_games
from .strategy import Strategy
from .weaker import change_between


class Compared(NamedTuple):
    old: Strength
    new: Strength
    change: StrengthChange
    costliest: ChangedDecision | None  # if the new one is weaker


def compare_players(game: SolvedGame, old: Rated, new: Rated, settings: Settings) -> Compared:
    """If either must be sampled, both are."""
    try:
        return _exact(game, old, new, settings)
    except MustSample as why:
        old.finish()
        new.finish()
        return _sampled(game, old, new, settings, str(why))


def _exact(game: SolvedGame, old: Rated, new: Rated, settings: Settings) -> Compared:
    ask_old, ask_new = unless_random(old), unless_random(new)
    of_new, of_old = strategies(game, ask_new, settings), strategies(game, ask_old, settings)
    before, now = exact_strength(of_old), exact_strength(of_new)
    change = change_between(before, now, settings.margin)
    if not change.fell:
        return Compared(before, now, change, None)
    of_old = [one.taking_over(its, old.decisions) for one, its in zip(of_old, of_new, strict=True)]
    changed = costliest_decision(of_old, of_new, change.fell[0])
    # A player that is only rarely random can seem to have changed.
    at = settings.seats.index(changed.seat)
    _check_again(old, of_old[at], changed.position)
    _check_again(new, of_new[at], changed.position)
    return Compared(before, now, change, changed)


def _check_again(player: Rated, strategy: Strategy, position: Position) -> None:
    board, state = strategy.game.locate(position, strategy.seat)
    states = np.array([state])
    check_again(player, strategy.seat, [(board, states)], [strategy.on[board].at(states)])


def _sampled(game: SolvedGame, old: Rated, new: Rated, settings: Settings, why: str) -> Compared:
    olds, news, differences = Sample(), Sample(), FirstDifferences()
    games = (sampled_games(game, player, settings) for player in (old, new))
    for old_game, new_game in zip(*games, strict=True):
        olds.add(old_game)
        news.add(new_game)
        differences.add(old_game, new_game)
    before, now = olds.strength(why), news.strength(why)
    change = change_between(before, now, settings.margin)
    return Compared(
        before, now, change, differences.costliest(change.fell[0]) if change.fell else None
    )
