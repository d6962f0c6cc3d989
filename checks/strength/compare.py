"""An old player and a new one, measured alike, and where the new one lost any strength."""

from typing import NamedTuple

import numpy as np

from ..model.comparison import ChangedDecision, ChangedMix
from ..model.scores import Criterion, Strength, StrengthChange
from ..model.threads import result_of
from ..play.players import MustSample, ScoredPlayer
from ..settings.model import Settings
from ..truth.game import SolvedGame
from .costliest import FirstDifferences, costliest_decision
from .deterministic import check_again, check_deterministic
from .forfeit_search import ForfeitSearch
from .measure import Sample, any_forfeits, exact_strength, strategies_of
from .sampled import sampled_games
from .strategy import Strategy
from .weaker import change_between, check_enough_games
from .yardstick import exact_yardstick, sampled_yardstick


class ComparedScores(NamedTuple):
    old: Strength
    new: Strength
    perfect: Strength | None
    change: StrengthChange
    costliest: ChangedDecision | None  # if the new one is weaker
    changed_mix: ChangedMix | None = None


class _Side(NamedTuple):
    player: ScoredPlayer
    by_seat: list[Strategy]


def compare_players(
    game: SolvedGame, old: ScoredPlayer, new: ScoredPlayer, settings: Settings
) -> ComparedScores:
    """If either must be sampled, both are."""
    with exact_yardstick(game, settings) as perfect:
        sides = [_Side(player, strategies_of(game, player, settings)) for player in (old, new)]
        try:
            before, now, change, costliest = _exact(*sides, settings=settings)
            return ComparedScores(before, now, result_of(perfect), change, costliest)
        except MustSample as error:
            why = str(error)
    return _sampled(game, sides[0], sides[1], settings, why)


def _exact(
    old: _Side, new: _Side, settings: Settings
) -> tuple[Strength, Strength, StrengthChange, ChangedDecision | None]:
    for side in (old, new):
        side.player.check_it_can_be_exact()
        check_deterministic(*side, settings)
    before, now = exact_strength(old.by_seat), exact_strength(new.by_seat)
    change = change_between(before, now, settings.margin)
    if not change.fell:
        return before, now, change, None
    old, changed = _blame(old, new, change.fell[0])
    for player, by_seat in (old, new):  # one that is only rarely random can seem to have changed
        strategy = by_seat[settings.seats.index(changed.seat)]
        board, state = strategy.game.locate(changed.position, changed.seat)
        check_again(player, strategy, [(board, np.array([state]))])
    return before, now, change, changed


def _sampled(
    game: SolvedGame, old: _Side, new: _Side, settings: Settings, why: str
) -> ComparedScores:
    check_enough_games(settings.games)
    olds, news, differences = Sample(), Sample(), FirstDifferences(game)
    old_search, new_search = ForfeitSearch(*old), ForfeitSearch(*new)
    for old_game, new_game in zip(
        old_search.noting(sampled_games(game, old.player, settings)),
        new_search.noting(sampled_games(game, new.player, settings)),
        strict=True,
    ):
        olds.add(old_game)
        news.add(new_game)
        differences.add(old_game, new_game)
    old = _Side(old.player, old_search.strategies())
    new = _Side(new.player, new_search.strategies())
    before, now = olds.strength(why), news.strength(why)
    before.forfeits |= any_forfeits(old.by_seat)
    now.forfeits |= any_forfeits(new.by_seat)
    change = change_between(before, now, settings.margin)
    changed = differences.costliest(change.fell[0]) if change.fell else None
    if change.fell == ["forfeits"] and old.by_seat and any_forfeits(new.by_seat):
        changed = _blame(old, new, "forfeits")[1]
    return ComparedScores(before, now, sampled_yardstick(game, settings), change, changed)


def _blame(old: _Side, new: _Side, criterion: Criterion) -> tuple[_Side, ChangedDecision]:
    """It also returns the old side, which now covers the new one's games too."""
    pairs = zip(old.by_seat, new.by_seat, strict=True)
    by_seat = [one.extended_to(its.reach, old.player.decisions) for one, its in pairs]
    return _Side(old.player, by_seat), costliest_decision(by_seat, new.by_seat, criterion)
