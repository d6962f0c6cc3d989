"""An old player and a new one, of which at least one shows its dice."""

from collections.abc import Iterator

import numpy as np

from ..model.comparison import ChangedMix, Played
from ..model.errors import Refusal
from ..model.record import DECIMALS, Criterion, Strength
from ..model.terms import Position
from ..play.players import MustSample, Rated
from ..settings.model import Settings
from ..strength.compare import Compared
from ..strength.deterministic import check_deterministic
from ..strength.exact import BEST, ScoreRows, Scores
from ..strength.measure import exact_strength, strategies_of
from ..strength.strategy import Strategy
from ..strength.weaker import change_between
from ..truth.boards import EMPTY_BOARD
from ..truth.game import SolvedGame
from ..truth.results import ONE, Array
from .asking import Dice
from .measure import dice_strength, scores_of
from .scores import DiceScores
from .strategy import Answered, DiceStrategy

OneSeat = tuple[Strategy | DiceStrategy, ScoreRows]
_Change = tuple[float, Position, Played, Played]  # how far the score falls, where, old and new


def compare_with_dice(
    game: SolvedGame, old: Rated | Dice, new: Rated | Dice, settings: Settings
) -> Compared:
    (before, olds), (now, news) = (_measured(game, player, settings) for player in (old, new))
    change, changed = change_between(before, now, settings.margin), None
    if change.fell and change.fell[0] != "forfeits":
        by_seat = (_largest_fall(*pair, change.fell[0]) for pair in zip(olds, news, strict=True))
        changed = max(by_seat, key=lambda one: one.old.score - one.new.score)
    return Compared(before, now, None, change, None, changed)


def _measured(
    game: SolvedGame, player: Rated | Dice, settings: Settings
) -> tuple[Strength, list[OneSeat]]:
    if isinstance(player, Dice):
        scores = scores_of(player, settings)
        return dice_strength(scores), [(one.strategy, one) for one in scores]
    try:
        player.check_it_can_be_exact()
        check_deterministic(player, by_seat := strategies_of(game, player, settings), settings)
    except MustSample as why:
        raise Refusal(
            f"the scores of {player.name} can only be sampled, {why}, and those of an engine that "
            "shows its dice are exact. Let both show their dice, or use bidcheck match."
        ) from None
    return exact_strength(by_seat), [(one, Scores(one)) for one in by_seat]


def _largest_fall(old: OneSeat, new: OneSeat, criterion: Criterion) -> ChangedMix:
    """Of the changed decisions that the games of both come to, the one with the largest fall.

    If a score is lower from some start, then it is lower from some such decision on.
    """
    against, (strategy, _) = BEST if criterion == "best" else slice(None), new
    changes = [_worst_start(old, new, against)]
    if isinstance(old[1], DiceScores) and isinstance(new[1], DiceScores):
        changes = list(_changes(old[1], new[1], against)) or changes
    _, position, before, now = max(changes, key=lambda change: change[0])
    purses = position.purses(strategy.seat)
    return ChangedMix(position.board, strategy.seat, *purses, position.token, before, now)


def _worst_start(old: OneSeat, new: OneSeat, against: slice) -> _Change:
    """A decision of `play` has its square beforehand, so it is never the same as a mix."""
    game, seat, starts = new[0].game, new[0].seat, new[0].starts
    before, now = (
        _mean(scores.at(np.array(EMPTY_BOARD), starts), against) for _, scores in (old, new)
    )
    at = int((before - now).argmax())
    start = game.position(seat, EMPTY_BOARD, starts.item(at))
    olds, news = _played(old[0], start, before.item(at)), _played(new[0], start, now.item(at))
    return olds.score - news.score, start, olds, news


def _changes(old: DiceScores, new: DiceScores, against: slice) -> Iterator[_Change]:
    """On each board, the worst changed mix and the worst changed square."""
    game, seat, both = new.strategy.game, new.strategy.seat, (old, new)
    for board in sorted(old.strategy.mixes.keys() & new.strategy.mixes.keys()):
        states = _changed(old.strategy.mixes[board], new.strategy.mixes[board])
        scores = [_mean(one.at(np.array(board), states), against) for one in both]
        for at in np.argsort(scores[1] - scores[0])[:1].tolist():
            position = game.position(seat, board, states.item(at))
            olds, news = (
                _played(o.strategy, position, s.item(at)) for o, s in zip(both, scores, strict=True)
            )
            yield olds.score - news.score, position, olds, news
        states = _changed(old.strategy.squares[board], new.strategy.squares[board])
        scores = [_mean(one.won(np.array([board]))[:, 0, states], against) for one in both]
        for at in np.argsort(scores[1] - scores[0])[:1].tolist():
            paid = game.position(seat, board, states.item(at))
            olds, news = (
                Played(s.item(at), square=o.strategy.square(paid))
                for o, s in zip(both, scores, strict=True)
            )
            yield olds.score - news.score, paid, olds, news


def _changed(old: Answered, new: Answered) -> Array:
    states = np.intersect1d(old.states, new.states, assume_unique=True)
    return states[old.at(states) != new.at(states)]


def _mean(by_opponent: Array, against: slice) -> Array:
    return (by_opponent[against].mean(axis=0) / ONE).round(DECIMALS)


def _played(strategy: Strategy | DiceStrategy, position: Position, score: float) -> Played:
    if isinstance(strategy, DiceStrategy):
        return Played(score, strategy.weights(position))
    made, bids = strategy.decision(position), range(position.purses(strategy.seat)[0] + 1)
    return Played(score, [float(bid == made.bid) for bid in bids] * (made.bid in bids), made.square)
