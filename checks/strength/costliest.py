"""Where a new player lost strength: the changed decision that costs it most.

A changed decision costs what the old player would lose by making it, times the chance that the
new player's games come to it. The costs add up to at least the fall of the score, so a fall always
has a decision to show for it. Chances are floats here, since they decide no verdict.
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from random import Random
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ...solvers.rules import Seat
from ..ask.replies import Replies
from ..engines.values import TOO_LARGE
from ..model.auction import chooser, forfeits_in_play
from ..model.comparison import ChangedDecision, ShownDecision
from ..model.history import History, play_on
from ..model.scores import DECIMALS, Criterion
from ..model.terms import OPPONENTS, Decision, Opponent, Position
from ..proof.witness import witness_of
from ..truth.game import SolvedGame
from ..truth.results import ONE, Array
from .chances import Chances
from .definition import POINTS
from .exact import BEST, Scores
from .sampled import SampledGame, reply
from .strategy import Strategy


class _Cost(NamedTuple):
    expected_loss: float
    loss: float  # if the game does come there
    board: int
    state: int


def costliest_decision(
    old: Sequence[Strategy], new: Sequence[Strategy], criterion: Criterion
) -> ChangedDecision:
    """Each has a strategy for each seat. The old ones must cover the new ones' games too."""
    by_seat = (_costliest(*pair, criterion) for pair in zip(old, new, strict=True))
    return max(by_seat, key=lambda pair: pair[0])[1]


def _costliest(old: Strategy, new: Strategy, criterion: Criterion) -> tuple[_Cost, ChangedDecision]:
    game, seat = new.game, new.seat
    before, now = Scores(old), Scores(new)
    chances, against = Chances(new, now, before), BEST if criterion == "best" else slice(None)
    costs: list[_Cost] = []
    for auctions in new.forwards():
        boards, states = auctions.boards, auctions.states
        losses = (before.at(boards, states) - before.after(auctions)) / ONE
        at_stake = auctions.forfeits_in_play if criterion == "forfeits" else losses[against]
        expected_loss = (chances.at(boards, states)[against] * at_stake).sum(axis=0)
        if criterion == "forfeits":  # however small its chance
            expected_loss[~auctions.forfeits_in_play] = -np.inf
        row = int(expected_loss.argmax())
        loss = float(losses[against, row].mean())
        costs.append(_Cost(expected_loss.item(row), loss, boards.item(row), states.item(row)))

    cost = max(costs)
    position = game.position(seat, cost.board, cost.state)
    history = _likeliest_way(new, chances, against, position)
    whole = _played_out(new, now, "best" if criterion == "best" else "careless", history)
    at = len(history.turns)
    if criterion == "forfeits":  # the old player may have it too, but never come there
        differs = [old.decision(one) != new.decision(one) for one in history.positions]
        at = max((turn for turn, is_so in enumerate(differs) if is_so), default=at)
    position = history.positions[at]
    changed = _changed(game, whole, seat, at, old.decision(position), new.decision(position))
    changed.loss = None if criterion == "forfeits" else round(cost.loss, DECIMALS)
    return cost, changed


def _likeliest_way(new: Strategy, chances: Chances, against: slice, end: Position) -> History:
    """Each step back is to the likeliest state from which a reply leads on."""
    game, seat = new.game, new.seat
    steps: list[tuple[float, int, int]] = []
    for parent, mark in game.boards.parents(end.board):
        if parent in new.by_board:
            auctions = new.auctions([parent])
            states = auctions.states[new.reach.leads_to(auctions, end, mark)]
            likely: Array = chances.at(np.full_like(states, parent), states)[against].sum(axis=0)
            steps += zip(likely.tolist(), [parent] * len(states), states.tolist(), strict=True)
    if not steps:
        return History.at(game.rules, end)
    position = game.position(seat, *max(steps)[1:])
    turn = Replies(game, seat, position, new.decision(position)).leading_to(end)
    return _likeliest_way(new, chances, against, position).then(turn)


def _played_out(new: Strategy, scores: Scores, opponent: Opponent, history: History) -> History:
    """With that opponent's careful replies."""
    rng = Random(0)
    return play_on(
        history,
        lambda so_far: reply(
            Replies(new.game, new.seat, so_far.end, new.decision(so_far.end)),
            lambda board: scores.on(opponent, board),
            rng,
        ),
    )


class FirstDifferences:
    """For sampled players: where pairs of games with the same seeds part, and what that costs."""

    def __init__(self, game: SolvedGame) -> None:
        self._game = game
        self._lost: dict[tuple[Opponent, Seat, Position], Fraction] = defaultdict(Fraction)
        self._examples: dict[tuple[Opponent, Seat, Position], ChangedDecision] = {}
        self._forfeit: ChangedDecision | None = None

    def add(self, old: SampledGame, new: SampledGame) -> None:
        pairs = enumerate(zip(old.decisions, new.decisions, strict=False))
        at = next((at for at, (before, now) in pairs if before != now), None)
        if at is None:
            return
        key = new.opponent, new.seat, new.history.positions[at]
        self._lost[key] += (lost := POINTS[old.result] - POINTS[new.result])
        where = self._game, new.history, new.seat, at
        if lost > 0 and key not in self._examples:
            self._examples[key] = _changed(*where, old.decisions[at], new.decisions[at])
        if new.history.forfeited and not self._forfeit:
            self._forfeit = _changed(*where, old.decisions[at], new.decisions[at])

    def costliest(self, criterion: Criterion) -> ChangedDecision | None:
        if criterion == "forfeits":
            return self._forfeit
        opponents = ("best",) if criterion == "best" else OPPONENTS
        keys = [key for key in self._examples if key[0] in opponents]
        worst = max(
            keys,
            key=lambda key: sum(self._lost[one, *key[1:]] for one in opponents),
            default=None,
        )
        return worst and self._examples[worst]


def _changed(
    game: SolvedGame, history: History, seat: Seat, at: int, old: Decision, new: Decision
) -> ChangedDecision:
    rules, position = history.rules, history.positions[at]

    def answered(made: Decision) -> ShownDecision:
        spend = made.spend if chooser(rules, position.token) == seat else None
        bid, square = (n if 0 <= n < TOO_LARGE else None for n in made[:2])
        return ShownDecision(bid, square, spend, forfeits_in_play(rules, position, seat, made))

    played = replace(witness_of(game, history, seat, None, at), mistakes=[])
    mine, theirs = position.purses(seat)
    return ChangedDecision(
        position.board, seat, mine, theirs, position.token, answered(old), answered(new), played
    )
