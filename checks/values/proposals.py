"""Where the solver of mixes meets their checker. States are numbered as X sees them."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from ...solvers.mixed.propose import propose
from ...solvers.rules import SEATS, Rules, Seat
from ..truth.auctions import chooses
from ..truth.game import SolvedGame
from ..truth.results import ONE, Array
from .checker import WEIGHT_BITS, MixedAuctions
from .mixes import LaterScores, Mix, Mixes

BIDS_AT_ONCE = 1 << 17


class Proposals:
    """For the auctions of one board."""

    def __init__(self, game: SolvedGame, later: dict[Seat, LaterScores]) -> None:
        self._game, self._later = game, later
        x, o, mirror = later["X"], later["O"], game.states.as_other_sees
        self._x_won = self._on_the_grid(x.won, o.lost[mirror])
        self._o_won = self._on_the_grid(x.lost, o.won[mirror])

    def floors(self, states: Array) -> Array:
        """By seat and state: what the proposed mix is proved to secure."""
        step = max(BIDS_AT_ONCE // int(self._game.states.mine[states].max() + 1), 1)
        parts = (states[at : at + step] for at in range(0, len(states), step))
        return np.hstack([list(self._floors(part)) for part in parts])

    def best_mix(self, state: int, seat: Seat, may_concede: bool) -> Mix:
        rules = self._game.rules
        if not may_concede:  # the same rule, but that the token's holder has no choice
            rules = replace(rules, ties="alternate")
        seen, weights = self._proposed(rules, np.array([state]))[seat]
        every_bid = self._with_best_ties(seat, Mixes.of(seen, np.ones_like(weights)))
        return Mix(weights[0].tolist(), ((every_bid.spends == 1) | (not may_concede)).tolist())

    def _floors(self, states: Array) -> Iterator[Array]:
        proposed = self._proposed(self._game.rules, states)
        for seat in SEATS:
            mixes = self._with_best_ties(seat, Mixes.of(*proposed[seat]))
            yield MixedAuctions(self._game, seat, mixes).secured(self._later[seat])

    def _proposed(self, rules: Rules, states: Array) -> dict[Seat, tuple[Array, Array]]:
        """The states as the seat sees them, and its weights by state and bid."""
        known = self._game.states
        purses = known.mine[states], known.theirs[states]
        x, o = propose(rules, self._x_won, self._o_won, *purses, known.holds[states])
        return {
            "X": (states, _as_shares(x, rules.rebids)),
            "O": (known.as_other_sees[states], _as_shares(o, rules.rebids)),
        }

    def _with_best_ties(self, seat: Seat, mixes: Mixes) -> Mixes:
        """A tie is conceded where the seat may do so, and gains by it."""
        game = self._game
        if not chooses(game.rules, game.states.holds[mixes.states]).any():
            return mixes
        spent, conceded = (
            MixedAuctions(game, seat, one).after_a_tie(self._later[seat], np.minimum)
            for one in (mixes, mixes._replace(spends=0 * mixes.spends))
        )
        return mixes._replace(spends=(spent >= conceded).astype(np.int8))

    def _on_the_grid(self, x_floors: Array, o_floors: Array) -> Array:
        """X's values as the solver takes them: halfway between their bounds."""
        rules, known = self._game.rules, self._game.states
        values = np.zeros((1 + rules.has_token, rules.pot + 1, rules.pot * rules.to_bank + 1))
        banked = rules.pot - known.mine - known.theirs
        values[known.holds, known.mine, banked] = (x_floors / ONE + 1 - o_floors / ONE) / 2
        return values


def _as_shares(weights: Array, rebids: bool) -> Array:
    """Whole numbers over a power of two, which add up to exactly 1.

    The checker then has nothing to round, unless ties are bid again: there tiny weights matter.
    """
    whole = 2.0 ** (52 if rebids else WEIGHT_BITS - 1)
    shares = np.rint(weights * (whole / weights.sum(axis=1, keepdims=True)))
    shares[np.arange(len(shares)), shares.argmax(axis=1)] += whole - shares.sum(axis=1)
    return shares / whole
