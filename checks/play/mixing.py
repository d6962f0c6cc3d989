"""Perfect play with dice: a best mix where chance is needed, and a safe decision elsewhere."""

from random import Random

from ...solvers.rules import Seat
from ..judge.fast import safe_bids
from ..model.auction import chooser
from ..model.terms import Position
from ..values.values import Values
from .players import BuiltIn, Choice, Choices, MustSample


class Mixing(BuiltIn):
    """A built-in player whose bidder is `perfect`, in a match from some starts."""

    def __init__(self, values: Values, name: str, starts: list[Position]) -> None:
        super().__init__(values.game, name)
        self._values, self._starts = values, starts
        self.why_unmixed: str | None = None  # set once it has had to do without its dice

    def choices(self, seat: Seat, board: int, states: list[int]) -> list[Choices]:
        if any(self._mixes_in(self._game.position(seat, board, state)) for state in states):
            raise MustSample(f"since {self.name} draws its bids at random")
        return super().choices(seat, board, states)

    def choice(self, seat: Seat, board: int, state: int, round: int) -> Choices:
        (safe,) = super().choices(seat, board, [state])
        if not self._mixes_in(position := self._game.position(seat, board, state)):
            return safe
        if self._starts:
            self._values.solve_for(self._starts)
            self._starts = []
        squares = safe[0].squares if self.random_squares else ()
        by_bid = enumerate(zip(*self._values.mix(position, seat), strict=True))
        return tuple(Choice(bid, bid, squares, spend, w) for bid, (w, spend) in by_bid if w)

    def square(self, seat: Seat, paid: Position, made: Choice, chance: Random) -> int | None:
        if made.squares:
            return super().square(seat, paid, made, chance)
        return self._values.square(paid, seat)

    def _mixes_in(self, position: Position) -> bool:
        if not self._game.needs_chance(position):
            return False
        self.why_unmixed = self.why_unmixed or self._values.why_not([position, *self._starts])
        return not self.why_unmixed


def best_weights(values: Values, perfect: BuiltIn, position: Position, seat: Seat) -> list[float]:
    """By bid, for a seat that concedes no tie, as an engine that shows its dice cannot."""
    game, mine = values.game, position.purses(seat)[0]
    if game.needs_chance(position):
        return list(values.mix(position, seat, may_concede=False).weights)
    choices = perfect.safe_choices(seat, *game.locate(position, seat))
    bids = [choice.low for choice in choices]
    if chooser(game.rules, position.token) == seat and not choices[0].spend:
        bids = [one.bids[0][0] for one in safe_bids(game, position, seat) if one.spend][:1] or bids
    weights = [0.0] * (mine + 1)
    for bid in bids:
        weights[bid] = 1 / len(bids)
    return weights
