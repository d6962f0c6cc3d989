"""Perfect play with dice: a best mix where chance is needed, and a safe decision elsewhere."""

from functools import lru_cache
from random import Random

from ...solvers.rules import Seat
from ..model.auction import legal_bids, ways
from ..model.terms import Decision, Position
from ..values.values import Values
from .built_in import BuiltInPlayer
from .players import Choice, Choices, MustSample


class MixingPlayer(BuiltInPlayer):
    """A built-in player whose bidder is `perfect`, in a match from some starts."""

    def __init__(self, values: Values, name: str, starts: list[Position]) -> None:
        super().__init__(values.game, name)
        self._values, self._unsolved_starts = values, starts
        self._in_one_game = lru_cache(1 << 12)(self._choices_in_one_game)

    def choices(self, seat: Seat, board: int, states: list[int]) -> list[Choices]:
        found = super().choices(seat, board, states)
        for at, position in enumerate(self._game.position(seat, board, one) for one in states):
            if mix := self._mix(seat, position, found[at]):
                found[at] = self._as_a_decision(seat, position, mix)
        return found

    def choice(self, seat: Seat, board: int, state: int, round: int) -> Choices:
        return self._in_one_game(seat, board, state)

    def square(self, seat: Seat, paid: Position, made: Choice, rng: Random) -> int | None:
        if made.squares:
            return super().square(seat, paid, made, rng)
        return self._values.square(paid, seat)

    def _choices_in_one_game(self, seat: Seat, board: int, state: int) -> Choices:
        (safe,) = super().choices(seat, board, [state])
        return self._mix(seat, self._game.position(seat, board, state), safe) or safe

    def _mix(self, seat: Seat, position: Position, safe: Choices) -> Choices | None:
        """None where the safe choices must do."""
        if self.why_unmixed or not self._game.needs_chance(position):
            return None
        self.why_unmixed = self._values.why_not([position, *self._unsolved_starts])
        if self.why_unmixed:
            return None
        if self._unsolved_starts:
            self._values.solve_for(self._unsolved_starts)
            self._unsolved_starts = []
        squares = safe[0].squares if self.random_squares else ()
        by_bid = enumerate(zip(*self._values.mix(position, seat), strict=True))
        return tuple(Choice(bid, bid, squares, spend, w) for bid, (w, spend) in by_bid if w)

    def _as_a_decision(self, seat: Seat, position: Position, mix: Choices) -> Choices:
        """Rates stay exact where a toss is the only chance: one bid, and a square for any reply."""
        rules, (made, *others) = self._game.rules, mix
        if others or rules.both_pay or rules.has_token:
            raise MustSample(f"since {self.name} plays by chance")
        lowest = legal_bids(rules, position.purses(seat)[1])[0]
        may_go = ways(rules, position, seat, Decision(made.low, 0), lowest)
        paid = next((after for winner, after in may_go if winner == seat), position)
        return (made._replace(squares=made.squares or (self._values.square(paid, seat),)),)
