"""A match's rates from games that the referee plays out."""

from collections import Counter
from fractions import Fraction
from random import Random

from ...solvers.rules import SEATS, Seat
from ..model import referee
from ..model.auction import result, winners
from ..model.progress import Advance
from ..model.record import Auction
from ..model.terms import Position
from ..truth.game import SolvedGame
from .exact import forfeit_ends
from .players import Choice, Player

TIES_FOR_A_DRAW = 100  # in a row, where they are bid again
ROUNDS_BETWEEN_TIES = 10**8  # so that an engine gets a new seed for each bid


def sampled_rates(
    game: SolvedGame,
    players: dict[Seat, Player],
    seat: Seat,
    starts: list[Position],
    numbers: range,
    seed: int,
    advance: Advance,
) -> dict[str, Fraction]:
    ends: Counter[str] = Counter()
    for number in numbers:
        chance = Random(f"{seed} {number}")
        ends.update(play_game(game, players, seat, chance.choice(starts), number, chance))
        advance(1)
    return {end: Fraction(count, len(numbers)) for end, count in ends.items()}


def play_game(
    game: SolvedGame,
    players: dict[Seat, Player],
    seat: Seat,
    position: Position,
    number: int,
    chance: Random,
) -> list[str]:
    """The seat's result, and who forfeited."""
    rules, ties = game.rules, 0
    for own, player in players.items():
        player.begin(own, position, number)
    while (end := result(rules, position, seat)) is None:
        round = number + ties * ROUNDS_BETWEEN_TIES
        x, o = (players[s].choice(s, *game.locate(position, s), round) for s in SEATS)
        if x is None or o is None:
            return forfeit_ends(seat, {"X": x, "O": o})
        x, o = (chance.choice(choice.each) if choice.other else choice for choice in (x, o))
        choices: dict[Seat, Choice] = {"X": x, "O": o}
        x_bid, o_bid = chance.randint(x.low, x.high), chance.randint(o.low, o.high)
        token = position.token
        spend = choices[token].spend if token else None
        may_win = winners(rules, position, x_bid, o_bid, spend)
        ties = 0 if may_win else ties + 1
        if ties == TIES_FOR_A_DRAW:
            return ["draw"]
        held = Auction(x_bid, o_bid, None, None)
        if may_win:
            winner = chance.choice(may_win) if x_bid == o_bid else may_win[0]
            held = Auction(
                x_bid, o_bid, winner, chance.choice(choices[winner].squares), token, spend
            )
        before, position = position, referee.play(rules, position, held)
        for own, player in players.items():
            player.tell(own, held, before, position)
    return [end]
