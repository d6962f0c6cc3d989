"""Whether a player has got weaker or stronger, in exact arithmetic.

A sampled score must move by more than chance. A game's score has a variance of at most p(1 - p),
where p is its mean. So the difference between two means of n games has one of at most
2p(1 - p)/n, with p taken from both samples together.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, isqrt

from ...solvers.rules import Rules
from ..model.errors import Refusal
from ..model.scores import DECIMALS, Criterion, Strength, StrengthChange
from ..model.terms import OPPONENTS, Opponent

# Chance alone gives a fall of so many standard deviations less than once in 2,000 tries. `best`
# and `overall` have one try each.
Z_FALSE_ALARM = Fraction(34, 10)
# More than 19 times in 20, chance hides less of a true fall than so many standard deviations.
Z_POWER = Fraction(17, 10)
FEWEST_GAMES = 10  # with 5, a fall from winning every game to losing all is within chance


def change_between(old: Strength, new: Strength, margin: float) -> StrengthChange:
    """Both must be exact, or both from the same number of games."""
    # Any change to a mix moves `best` a little, so there it has the margin too.
    for_best = _as_written(margin) * (old.shows_dice or new.shows_dice)
    allowed: dict[Criterion, Fraction] = {"best": for_best, "overall": _as_written(margin)}
    detectable_fall = None
    if games := new.games:
        at_most = _root(Fraction(2, 4 * len(OPPONENTS) * games))  # for `overall`, whatever p is
        fall = max(allowed["overall"], Z_FALSE_ALARM * at_most) + Z_POWER * at_most
        detectable_fall = ceil(fall * 10_000) / 10_000
        allowed = {
            "best": _within_chance(old, new, ["best"], games),
            "overall": max(_within_chance(old, new, OPPONENTS, games), allowed["overall"]),
        }
    return StrengthChange(
        fell=_falls(old, new, allowed),
        # A sample cannot show that a rare forfeit is gone.
        rose=[one for one in _falls(new, old, allowed) if new.exact or one != "forfeits"],
        allowed={criterion: float(fall) for criterion, fall in allowed.items()},
        detectable_fall=detectable_fall,
    )


def why_not_comparable(old: Strength, new: Strength, rules: Rules) -> str | None:
    """If just one of them shows its dice."""
    if old.shows_dice == new.shows_dice:
        return None
    if not (old.exact and new.exact):
        return "sampled scores are not compared with those of an engine that shows its dice"
    if rules.rebids:
        return (
            "where ties are bid again, the opponents tie on purpose only against an engine that "
            "shows its dice, so its scores are not compared with those of `play`"
        )
    return None


def check_enough_games(games: int) -> None:
    if games < FEWEST_GAMES:
        raise Refusal(f"to compare sampled scores, --games must be {FEWEST_GAMES} or more")


def sampling_error(games: int) -> Fraction:
    """One standard deviation of a score, at most."""
    return _root(Fraction(1, 4 * games))


def _falls(old: Strength, new: Strength, allowed: dict[Criterion, Fraction]) -> list[Criterion]:
    fell: list[Criterion] = [s for s in allowed if _score(old, s) - _score(new, s) > allowed[s]]
    return [*fell, "forfeits"] if new.forfeits and not old.forfeits else fell


def _within_chance(
    old: Strength, new: Strength, opponents: Sequence[Opponent], games: int
) -> Fraction:
    """How far chance may move the mean of the scores against some opponents."""
    pooled = ((_score(old, opponent) + _score(new, opponent)) / 2 for opponent in opponents)
    variance = sum((2 * p * (1 - p) / games for p in pooled), Fraction(0))
    return max(Z_FALSE_ALARM * _root(variance) / len(opponents), sampling_error(games))


def _score(strength: Strength, name: str) -> Fraction:
    return _as_written(getattr(strength, name))


def _as_written(number: float) -> Fraction:
    return Fraction(repr(number))


def _root(square: Fraction) -> Fraction:
    """Rounded up."""
    return Fraction(isqrt(int(square * 100**DECIMALS)) + 1, 10**DECIMALS)
