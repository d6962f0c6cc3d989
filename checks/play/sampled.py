"""A match's rates from games that the referee plays out."""

from collections import Counter
from fractions import Fraction
from random import Random

from ...solvers.rules import SEATS, Seat
from ..progress import Advance
from ..proof import referee
from ..report.record import Auction
from ..states import EMPTY_BOARD, Truth, coins, holder, state_of
from .exact import forfeit_ends
from .players import Choice, Player


def sampled_rates(
    truth: Truth,
    players: dict[Seat, Player],
    seat: Seat,
    starts: list[int],
    games: range,
    seed: int,
    advance: Advance,
) -> dict[str, Fraction]:
    ends: Counter[str] = Counter()
    for game in games:
        chance = Random(f"{seed} {game}")
        ends.update(_play(truth, players, seat, chance.choice(starts), game, chance))
        advance(1)
    return {end: Fraction(count, len(games)) for end, count in ends.items()}


def _play(
    truth: Truth, players: dict[Seat, Player], seat: Seat, start: int, game: int, chance: Random
) -> list[str]:
    rules, empty = truth.rules, truth.tree.names[EMPTY_BOARD]
    position = referee.Position(empty, *coins(truth, "X", start), holder(truth, "X", start))
    while (result := referee.result(rules, position, seat)) is None:
        board, token = truth.tree.numbers[position.board], position.token
        x, o = (players[s].choice(s, board, state_of(truth, s, *position[1:]), game) for s in SEATS)
        if x is None or o is None:
            return forfeit_ends(seat, {"X": x, "O": o})
        choices: dict[Seat, Choice] = {"X": x, "O": o}
        x_bid, o_bid = chance.randint(x.low, x.high), chance.randint(o.low, o.high)
        spend = choices[token].spend if token else None
        winner: Seat = "X" if x_bid > o_bid else "O"
        if x_bid == o_bid:
            winner = chance.choice(referee.tie_winners(rules, token, spend))
        square = chance.choice(choices[winner].squares)
        position = referee.play(
            rules, position, Auction(x_bid, o_bid, winner, square, token, spend)
        )
    return [result]
