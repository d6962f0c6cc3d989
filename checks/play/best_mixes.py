"""A best mix in any state, whether or not it needs chance.

No mix here relies on conceding a tie, since an engine that shows its dice cannot concede one.
"""

from functools import lru_cache

from ...solvers.rules import Seat
from ..judge.fast import safe_bids
from ..model.auction import chooser
from ..model.terms import Position
from ..truth.auctions import Decisions
from ..values.values import Values
from .perfect import Perfect


class BestMixes:
    def __init__(self, values: Values) -> None:
        self._values, self._game, self._perfect = values, values.game, Perfect(values.game)
        self._in_chunk = lru_cache(128)(self._decisions)
        self._least_safe = lru_cache(128)(self._game.least_safe_decisions)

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
        chunk, place = divmod(state, self._perfect.chunk_size)
        bid, _, spend = self._in_chunk(seat, board, chunk).at(place)
        if game.rules.rebids:
            first, second = (self._least_safe(seat, board, second=s)[0] for s in (False, True))
            return [bid] if first[state] == second[state] else [bid, second.item(state)]
        if chooser(game.rules, position.token) == seat and not spend:
            spending = (one.bids[0][0] for one in safe_bids(game, position, seat) if one.spend)
            return [next(spending, bid)]
        return [bid]

    def _decisions(self, seat: Seat, board: int, chunk: int) -> Decisions:
        return self._perfect.decisions(seat, board, self._perfect.states_of(chunk))
