"""An old player and a new one, of which at least one shows its dice."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..model.comparison import ChangedMix, MixOrSquare
from ..model.errors import Refusal
from ..model.scores import DECIMALS, Strength
from ..model.terms import Position
from ..play.players import MustSample, ScoredPlayer
from ..settings.model import Settings
from ..strength.compare import ComparedScores
from ..strength.deterministic import check_deterministic
from ..strength.exact import BEST, ScoreRows, Scores
from ..strength.measure import exact_strength, strategies_of
from ..strength.strategy import Strategy
from ..strength.weaker import change_between, why_not_comparable
from ..truth.boards import EMPTY_BOARD
from ..truth.game import SolvedGame
from ..truth.results import ONE, Array
from .asking import DiceAsker
from .measure import dice_strength, scores_of
from .scores import DiceScores
from .strategy import ByState, DiceStrategy

Show = Callable[[Strategy | DiceStrategy, Position, float], MixOrSquare]


class OneSeat(NamedTuple):
    strategy: Strategy | DiceStrategy
    scores: ScoreRows


def compare_with_dice(
    game: SolvedGame,
    old: ScoredPlayer | DiceAsker,
    new: ScoredPlayer | DiceAsker,
    settings: Settings,
) -> ComparedScores:
    (before, olds), (now, news) = (_measured(game, player, settings) for player in (old, new))
    if reason := why_not_comparable(before, now, game.rules):
        raise Refusal(f"{reason}. Let both show their dice, or use bidcheck match.")
    change, changed = change_between(before, now, settings.margin), None
    if change.fell and change.fell[0] != "forfeits":
        against = BEST if change.fell[0] == "best" else slice(None)
        falls = (one for pair in zip(olds, news, strict=True) for one in _falls(*pair, against))
        changed = max(falls, key=lambda one: one.old.score - one.new.score, default=None)
    return ComparedScores(before, now, None, change, None, changed)


def _measured(
    game: SolvedGame, player: ScoredPlayer | DiceAsker, settings: Settings
) -> tuple[Strength, list[OneSeat]]:
    if isinstance(player, DiceAsker):
        scores = scores_of(player, settings)
        return dice_strength(scores), [OneSeat(one.strategy, one) for one in scores]
    try:
        player.check_it_can_be_exact()
        check_deterministic(player, by_seat := strategies_of(game, player, settings), settings)
    except MustSample as why:
        raise Refusal(
            f"the scores of {player.name} can only be sampled, {why}, and those of an engine that "
            "shows its dice are exact. Let both show their dice, or use bidcheck match."
        ) from None
    return exact_strength(by_seat), [OneSeat(one, Scores(one)) for one in by_seat]


def _falls(old: OneSeat, new: OneSeat, against: slice) -> Iterator[ChangedMix]:
    """At the changed decisions that the games of both come to: the largest falls on each board.

    If a score is lower from some start, then it is lower from some such decision on.
    """
    game, seat = new.strategy.game, new.strategy.seat

    def largest(board: int, states: Array, by_side: list[Array], show: Show) -> list[ChangedMix]:
        if not states.size:
            return []
        before, now = ((one[against].mean(axis=0) / ONE).round(DECIMALS) for one in by_side)
        at = int((before - now).argmax())
        there = game.position(seat, board, states.item(at))
        was, is_now = show(old.strategy, there, before[at]), show(new.strategy, there, now[at])
        return [ChangedMix(there.board, seat, *there.purses(seat), there.token, was, is_now)]

    def of_bids(board: int, states: Array) -> list[ChangedMix]:
        by_side = [one.scores.at(np.array(board), states) for one in (old, new)]
        return largest(board, states, by_side, _mix)

    if not (isinstance(old.scores, DiceScores) and isinstance(new.scores, DiceScores)):
        yield from of_bids(EMPTY_BOARD, new.strategy.starts)  # `play` is never the same as a mix
        return
    olds, news = old.scores.strategy, new.scores.strategy
    for board in sorted(olds.mixes.keys() & news.mixes.keys()):
        yield from of_bids(board, _changed(olds.mixes[board], news.mixes[board]))
        states = _changed(olds.squares[board], news.squares[board])
        by_side = [one.won(np.array([board]))[:, 0, states] for one in (old.scores, new.scores)]
        yield from largest(board, states, by_side, _square)


def _changed(old: ByState, new: ByState) -> Array:
    states = np.intersect1d(old.states, new.states, assume_unique=True)
    return states[old.at(states) != new.at(states)]


def _mix(strategy: Strategy | DiceStrategy, position: Position, score: float) -> MixOrSquare:
    if isinstance(strategy, DiceStrategy):
        return MixOrSquare(float(score), strategy.weights(position))
    made, bids = strategy.decision(position), range(position.purses(strategy.seat)[0] + 1)
    weights = [float(bid == made.bid) for bid in bids] if made.bid in bids else []
    return MixOrSquare(float(score), weights, made.square)


def _square(strategy: Strategy | DiceStrategy, paid: Position, score: float) -> MixOrSquare:
    assert isinstance(strategy, DiceStrategy)
    return MixOrSquare(float(score), square=strategy.square(paid))
