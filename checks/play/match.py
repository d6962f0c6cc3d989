"""Two players over a range of stakes."""

from collections import Counter
from fractions import Fraction
from functools import partial
from math import sqrt
from random import Random
from statistics import mean
from typing import NamedTuple

from ...solvers.rules import OTHER, SEATS, Seat
from ..model.progress import progress
from ..model.terms import Position, holders
from ..truth.game import SolvedGame
from .exact import ENDS, exact_rates
from .players import MustSample, Player
from .sampled import play_game


class Terms(NamedTuple):
    coins: range  # the first player's, each equally likely
    token: Seat | None  # None: either holder half the time
    games: int  # if it comes to a sample
    seed: int
    always_sample: bool = False
    seats: tuple[Seat, ...] = SEATS  # the first player's, each equally likely

    def starts(self, game: SolvedGame, seat: Seat) -> list[Position]:
        """With the first player in that seat."""
        return [
            Position.start(game.rules, seat, coins, token)
            for coins in self.coins
            for token in holders(game.rules, self.token)
        ]


class Rates(NamedTuple):
    """The first player's, for each of ENDS."""

    by_seat: dict[Seat, dict[str, Fraction]]
    games: int | None = None  # in all seats together, if they are sampled
    why_sampled: str | None = None

    @property
    def overall(self) -> dict[str, Fraction]:
        return {end: mean(rates[end] for rates in self.by_seat.values()) for end in ENDS}


def sampling_error(games: int) -> float:
    """One standard deviation of a sampled rate, at most."""
    return sqrt(1 / (4 * games))


def play_match(game: SolvedGame, first: Player, second: Player, terms: Terms) -> Rates:
    starts = partial(terms.starts, game)

    def seated(seat: Seat) -> dict[Seat, Player]:
        return {seat: first, OTHER[seat]: second}

    by_seat: dict[Seat, dict[str, Fraction]] = {}
    reason = "as asked"
    if not terms.always_sample:
        try:
            with progress("Following", None, "states") as advance:
                for seat in terms.seats:
                    by_seat[seat] = exact_rates(game, seated(seat), seat, starts(seat), advance)
            return Rates(by_seat)
        except MustSample as why:
            reason = str(why)

    each = terms.games // len(terms.seats)
    with progress("Playing", len(terms.seats) * each, "games") as advance:
        for at, seat in enumerate(terms.seats):
            ends, possible_starts = Counter[str](), starts(seat)
            for number in range(at * each, (at + 1) * each):
                chance = Random(f"{terms.seed} {number}")
                start = chance.choice(possible_starts)
                ends.update(play_game(game, seated(seat), seat, start, number, chance))
                advance(1)
            by_seat[seat] = {end: Fraction(ends[end], each) for end in ENDS}
    return Rates(by_seat, each * len(by_seat), reason)
