"""Where the solver of mixes meets their checker. `after` is from `Floors.after_the_mark`."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from ...solvers.mixed.propose import propose
from ...solvers.rules import SEATS, Seat
from ..truth.auctions import chooses
from ..truth.game import SolvedGame
from ..truth.results import ONE, Array
from .checker import WEIGHT_BITS, MixedAuctions
from .mixes import Later, Mixes

BIDS_AT_ONCE = 1 << 17


def proved_floors(game: SolvedGame, after: Array, states: Array) -> Array:
    """By seat, in some states as X sees them."""
    values, laters = _values(game, after), [later_for(game, seat, after) for seat in SEATS]

    def floors(some: Array) -> Iterator[Array]:
        views, proposed = (some, game.states.as_other_sees[some]), _proposed(game, values, some)
        for seat, seen, weights, later in zip(SEATS, views, proposed, laters, strict=True):
            mixes = Mixes.of(seen, weights)
            mixes = mixes._replace(spends=_best_spends(game, seat, mixes, later))
            yield MixedAuctions(game, seat, mixes).secured(later)

    step = max(BIDS_AT_ONCE // int(game.states.mine[states].max() + 1), 1)
    return np.hstack([list(floors(states[at : at + step])) for at in range(0, len(states), step)])


def best_mixes(
    game: SolvedGame, after: Array, state: int, may_concede: bool
) -> Iterator[tuple[list[float], list[bool]]]:
    """For each seat, by bid: the weights, and the choices for a tie."""
    proposed = _proposed(game, _values(game, after), np.array([state]), may_concede)
    views = state, game.states.as_other_sees.item(state)
    for seat, seen, weights in zip(SEATS, views, proposed, strict=True):
        every_bid = Mixes.of(np.array([seen]), np.ones_like(weights))
        spends = _best_spends(game, seat, every_bid, later_for(game, seat, after)) | (
            not may_concede
        )
        yield weights[0].tolist(), (spends == 1).tolist()


def _values(game: SolvedGame, after: Array) -> Array:
    """By winner, X's values on the solver's grid: halfway between their bounds."""
    rules, known = game.rules, game.states
    values = np.zeros((2, 1 + rules.has_token, rules.pot + 1, rules.pot * rules.to_bank + 1))
    banked = rules.pot - known.mine - known.theirs
    values[:, known.holds, known.mine, banked] = (after[:, 0] / ONE + 1 - after[:, 1] / ONE) / 2
    return values


def _proposed(
    game: SolvedGame, values: Array, states: Array, may_concede: bool = True
) -> list[Array]:
    """X's weights and O's, by state and bid."""
    rules, known = game.rules, game.states
    if not may_concede and chooses(rules, np.array(1)):
        rules = replace(rules, ties="alternate")  # the same, but that the holder has no choice
    purses = known.mine[states], known.theirs[states]
    proposed = propose(rules, values[0], values[1], *purses, known.holds[states])
    return [_as_shares(weights, rules.rebids) for weights in proposed]


def _as_shares(weights: Array, rebids: bool) -> Array:
    """Whole numbers over a power of two, which add up to exactly 1.

    The checker then has nothing to round, unless ties are bid again: there tiny weights matter.
    """
    whole = 2.0 ** (52 if rebids else WEIGHT_BITS - 1)
    shares = np.rint(weights * (whole / weights.sum(axis=1, keepdims=True)))
    shares[np.arange(len(shares)), shares.argmax(axis=1)] += whole - shares.sum(axis=1)
    return shares / whole


def later_for(game: SolvedGame, seat: Seat, after: Array) -> Later:
    return Later(*(after[:, 0] if seat == "X" else after[::-1, 1, game.states.as_other_sees]))


def _best_spends(game: SolvedGame, seat: Seat, mixes: Mixes, later: Later) -> Array:
    """A tie is conceded where the seat may do so, and gains by it."""
    if not chooses(game.rules, game.states.holds[mixes.states]).any():
        return mixes.spends
    spent, conceded = (
        MixedAuctions(game, seat, one).after_a_tie(later, np.minimum)
        for one in (mixes, mixes._replace(spends=0 * mixes.spends))
    )
    return (spent >= conceded).astype(np.int8)
