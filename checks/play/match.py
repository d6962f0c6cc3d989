"""Two players over a range of stakes."""

from collections import Counter
from fractions import Fraction
from functools import partial
from math import sqrt
from random import Random
from statistics import mean
from typing import NamedTuple

from ...solvers.rules import OTHER, SEATS, Seat
from ..model.match import Match
from ..model.progress import progress
from ..model.terms import Position, holders
from ..truth.game import SolvedGame
from .exact import ENDS, exact_rates
from .players import MustSample, Player
from .sampled import play_game


class Conditions(NamedTuple):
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


def play_match(game: SolvedGame, first: Player, second: Player, conditions: Conditions) -> Match:
    starts = partial(conditions.starts, game)

    def seated(seat: Seat) -> dict[Seat, Player]:
        return {seat: first, OTHER[seat]: second}

    def record(games: int | None = None, why_sampled: str | None = None) -> Match:
        return Match(
            rules=game.rules,
            coins=(conditions.coins[0], conditions.coins[-1]),
            players=(first.name, second.name),
            exact=games is None,
            games=games,
            sampling_error=sqrt(1 / (4 * games)) if games else 0,  # one sigma, at most
            rates={end: float(mean(row[end] for row in by_seat.values())) for end in ENDS},
            by_seat={s: {end: float(row[end]) for end in ENDS} for s, row in by_seat.items()},
            why_sampled=why_sampled,
            why_unmixed=first.why_unmixed or second.why_unmixed,
        )

    by_seat: dict[Seat, dict[str, Fraction]] = {}
    reason = "as asked"
    if not conditions.always_sample:
        try:
            with progress("Following", None, "states") as advance:
                for seat in conditions.seats:
                    by_seat[seat] = exact_rates(game, seated(seat), seat, starts(seat), advance)
            return record()
        except MustSample as why:
            reason = str(why)

    each = conditions.games // len(conditions.seats)
    with progress("Playing", len(conditions.seats) * each, "games") as advance:
        for at, seat in enumerate(conditions.seats):
            ends, possible_starts = Counter[str](), starts(seat)
            for number in range(at * each, (at + 1) * each):
                rng = Random(f"{conditions.seed} {number}")
                start = rng.choice(possible_starts)
                ends.update(play_game(game, seated(seat), seat, start, number, rng))
                advance(1)
            by_seat[seat] = {end: Fraction(ends[end], each) for end in ENDS}
    return record(each * len(by_seat), reason)
