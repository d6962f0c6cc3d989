"""A best mix in any state, whether or not it needs chance.

No mix here relies on conceding a tie, since an engine that shows its dice cannot concede one.
"""

from ...solvers.rules import Seat
from ..judge.fast import safe_bids
from ..model.auction import chooser
from ..model.terms import Position
from ..values.values import Values
from .perfect import Perfect


class BestMixes:
    def __init__(self, values: Values) -> None:
        self._values, self._game, self._perfect = values, values.game, Perfect(values.game)

    def weights(self, position: Position, seat: Seat) -> list[float]:
        """By bid. They add up to exactly 1."""
        if self._game.needs_chance(position):
            return list(self._values.mix(position, seat, may_concede=False).weights)
        bids, weights = self._safe_bids(position, seat), [0.0] * (position.purses(seat)[0] + 1)
        for bid in bids:
            weights[bid] = 1 / len(bids)
        return weights

    def _safe_bids(self, position: Position, seat: Seat) -> list[int]:
        """The perfect player's bid, or both of them where a win takes two."""
        game, (board, state) = self._game, self._game.locate(position, seat)
        bid, _, spend = self._perfect.decision(seat, board, state)
        if second := self._perfect.second_decision(seat, board, state):
            return [bid, second.bid]
        if chooser(game.rules, position.token) == seat and not spend:
            spending = (one.bids[0][0] for one in safe_bids(game, position, seat) if one.spend)
            return [next(spending, bid)]
        return [bid]
