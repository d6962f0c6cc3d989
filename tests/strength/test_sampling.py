"""Sampled scores: that they are right, how often chance fails the gate, and what it catches."""

from fractions import Fraction
from math import comb, sqrt
from random import Random

import numpy as np
import pytest
from support import S, slow

from bidcheck.checks.model.auction import free_squares
from bidcheck.checks.model.scores import Strength
from bidcheck.checks.model.terms import Decision
from bidcheck.checks.play.built_in import BuiltInPlayer
from bidcheck.checks.settings.parsing import parse
from bidcheck.checks.strength.measure import Sample, exact_strength, strategies
from bidcheck.checks.strength.sampled import sampled_games
from bidcheck.checks.strength.weaker import change_between

MARGIN = 0.001


def sample(scores, games):
    best, careless, random = (round(float(score), 9) for score in scores)
    overall = round(float(sum(scores) / 3), 9)
    return Strength(False, best, careless, random, overall, False, games)


def is_weaker(old, new):
    return bool(change_between(old, new, MARGIN).fell)


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules",
    [
        {"ties": "toss"},
        {"ties": "rebid", "min_bid": 1},
        {"ties": "advantage", "payment": "poorman"},
        {"ties": "richer,toss", "payment": "all-pay-richman"},
    ],
)
def test_games_against_the_random_opponent_give_its_exact_score(solved, rules):
    game, settings = solved(rows=2, columns=3, pot=16, **rules), parse(S | rules | {"games": 1000})
    player = BuiltInPlayer(game, "half+table")
    exact = exact_strength(strategies(game, player.decisions, settings))
    sampled = Sample(sampled_games(game, player, settings)).strength()
    assert abs(sampled.random - exact.random) < 4 * sampled.error
    # Who knows the player does at least as well as who goes by the solved game.
    assert exact.best - 4 * sampled.error < sampled.best < sampled.careless < sampled.random


def test_the_careful_replies_hold_the_perfect_player_to_its_guarantee(solved):
    game = solved(rows=2, columns=3, pot=16)
    games = sampled_games(game, BuiltInPlayer(game, "perfect"), parse(S | {"games": 200}))
    for one in (one for one in games if one.opponent == "best"):
        due = game.guarantee(one.history.positions[0], one.seat)
        assert one.result == ("loss", "draw", "win")[due]


@pytest.mark.parametrize("games", [10, 37, slow(150)])
def test_chance_alone_fails_the_best_score_less_than_once_in_2000(games):
    """Exactly, for games that are won or lost. Draws only lessen the spread."""
    samples = [sample([Fraction(wins, games), 1, 1], games) for wins in range(games + 1)]
    pairs = ((old, new) for old in range(games + 1) for new in range(old))
    failing = [p for p in pairs if "best" in change_between(*(samples[n] for n in p), 1).fell]
    assert failing
    for p in np.linspace(0.01, 0.99, 99):
        of = [comb(games, n) * p**n * (1 - p) ** (games - n) for n in range(games + 1)]
        assert sum(of[old] * of[new] for old, new in failing) < 1 / 2000


@pytest.mark.slow
@pytest.mark.parametrize("scores", [(0.5, 0.5, 0.5), (0.02, 0.3, 0.85)])
@pytest.mark.parametrize("games", [50, 2000])
def test_false_alarms_are_under_1_in_1000_and_the_stated_fall_is_caught(scores, games):
    dice, runs = np.random.default_rng(0), 20_000

    def samples(true, count):
        return (sample(wins / games, games) for wins in dice.binomial(games, true, (count, 3)))

    assert sum(map(is_weaker, samples(scores, runs), samples(scores, runs))) < runs / 1000
    fall = change_between(*samples(scores, 2), MARGIN).detectable_fall
    lower = np.array(scores) * (1 - 3 * fall / sum(scores))
    assert sum(map(is_weaker, samples(scores, 4000), samples(lower, 4000))) >= 0.95 * 4000


class Lapsing(BuiltInPlayer):
    """Perfect, but for whole games of bidding nothing. No seed reaches its dice."""

    def __init__(self, game, lapses):
        super().__init__(game, "perfect")
        self._lapses, self._dice = lapses, Random(f"its own {lapses}")

    def begin(self, seat, start, number):
        self._has_lapsed = self._dice.random() < self._lapses

    def decide(self, seat, position, round, dice):
        if self._has_lapsed:
            return Decision(0, free_squares(position.board)[0])
        return super().decide(seat, position, round, dice)


@pytest.mark.slow
def test_the_same_in_games_that_are_really_played(solved):
    game, games, runs = solved(rows=1, columns=3, pot=8), 100, 60
    settings = parse({"board": "1x3", "pot": 8, "games": games})

    def samples(player):
        return [Sample(sampled_games(game, player, settings)).strength() for _ in range(runs)]

    def mean(some):
        return sum(one.overall for one in some) / runs

    old, always = samples(Lapsing(game, 0.1)), samples(Lapsing(game, 1))
    pairs = [(one, other) for one in old for other in old if one is not other]
    assert sum(is_weaker(*pair) for pair in pairs) < len(pairs) / 1000

    fall = change_between(old[0], old[1], MARGIN).detectable_fall
    new = samples(Lapsing(game, 0.1 + 0.9 * fall / (mean(old) - mean(always))))
    assert abs(mean(old) - mean(new) - fall) < 4 * sqrt(2 / (4 * 3 * games * runs))
    assert sum(map(is_weaker, old, new)) >= 0.95 * runs
