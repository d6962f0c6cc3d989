"""A player's strength, from its strategies or from a sample of its games."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from statistics import mean

from ...solvers.rules import Seat
from ..model.scores import DECIMALS, Strength
from ..model.terms import OPPONENTS, Opponent, Position
from ..model.threads import in_a_thread, result_of
from ..play.players import ScoredPlayer
from ..settings.model import Settings
from ..truth.boards import EMPTY_BOARD
from ..truth.game import SolvedGame
from ..values.cross_check import WIDEST_BOUNDS
from ..values.values import Values
from .definition import POINTS
from .exact import Scores
from .sampled import SampledGame
from .strategy import Decide, Strategy
from .weaker import sampling_error


def strategy_of(game: SolvedGame, decide: Decide, settings: Settings, seat: Seat) -> Strategy:
    """From the starts that the settings name."""
    return Strategy(game, seat, game.states.starts(seat, settings.stake, settings.token), decide)


def strategies(game: SolvedGame, decide: Decide, settings: Settings) -> list[Strategy]:
    return [strategy_of(game, decide, settings, seat) for seat in settings.seats]


def strategies_of(game: SolvedGame, player: ScoredPlayer, settings: Settings) -> list[Strategy]:
    """A random player is asked once in each state. A player with a memory has no strategy."""
    return [] if player.stateful else strategies(game, player.decisions, settings)


def any_forfeits(by_seat: Iterable[Strategy]) -> bool:
    return any(strategy.forfeits for strategy in by_seat)


def _mean_scores(strategy: Strategy) -> dict[Opponent, Fraction]:
    return Scores(strategy).means()


def exact_strength(by_seat: Sequence[Strategy]) -> Strength:
    means = [result_of(one) for one in [in_a_thread(_mean_scores, seat) for seat in by_seat]]
    return strength_of(means, any_forfeits(by_seat))


def strength_of(by_seat: Sequence[Mapping[Opponent, Fraction]], forfeits: bool) -> Strength:
    return _strength({one: mean(row[one] for row in by_seat) for one in OPPONENTS}, forfeits)


def starts_of(game: SolvedGame, settings: Settings, seat: Seat) -> list[Position]:
    starts = game.states.starts(seat, settings.stake, settings.token)
    return [game.position(seat, EMPTY_BOARD, state) for state in starts.tolist()]


def add_the_value(strength: Strength, values: Values, settings: Settings, may_wait: bool) -> None:
    """To exact scores: the mean value of their starts, and how far `best` falls short of it."""
    if not strength.exact:
        return
    starts = starts_of(values.game, settings, "X")
    strength.needs_chance = any(map(values.game.needs_chance, starts))
    strength.why_no_value = values.why_not(starts, may_wait)
    if not strength.why_no_value:
        values.solve_for(starts)
        value = mean(values.bounds(one, seat).middle for seat in settings.seats for one in starts)
        short = value - Fraction(repr(strength.best))
        strength.value = float(round(value, DECIMALS))
        # The middle of the bounds may be a little below the true value.
        strength.exploitability = (
            0.0 if -WIDEST_BOUNDS < short < 0 else float(round(short, DECIMALS))
        )


class Sample:
    """The sum of some games, of which there are equally many against each opponent."""

    def __init__(self, games: Iterable[SampledGame] = ()) -> None:
        self._points: dict[Opponent, Fraction] = dict.fromkeys(OPPONENTS, Fraction(0))
        self._games, self._forfeits = 0, False
        for one in games:
            self.add(one)

    def add(self, one: SampledGame) -> None:
        self._points[one.opponent] += POINTS[one.result]
        self._games += 1
        self._forfeits |= one.history.forfeited

    def strength(self, why_sampled: str | None = None) -> Strength:
        each = self._games // len(OPPONENTS)
        strength = _strength({one: self._points[one] / each for one in OPPONENTS}, self._forfeits)
        strength.exact, strength.games, strength.why_sampled = False, each, why_sampled
        strength.error = float(sampling_error(each))
        return strength


def _strength(scores: Mapping[Opponent, Fraction], forfeits: bool) -> Strength:
    best, careless, random, overall = (
        float(round(score, DECIMALS)) for score in (*scores.values(), mean(scores.values()))
    )
    return Strength(True, best, careless, random, overall, forfeits)
