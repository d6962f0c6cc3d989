"""One game of a match, played out under the referee."""

from itertools import takewhile
from random import Random

from ...solvers.rules import SEATS, Rules, Seat
from ..model.auction import winners
from ..model.history import FORFEITED, History, Turn, play_on
from ..model.record import Auction
from ..model.terms import Position
from ..truth.game import SolvedGame
from .exact import forfeit_ends
from .players import Choice, Choices, Player

TIES_FOR_A_DRAW = 100  # in a row, where they are bid again
ROUNDS_BETWEEN_TIES = 10**8  # so that an engine gets a new seed for each bid


def play_game(
    game: SolvedGame,
    players: dict[Seat, Player],
    seat: Seat,
    start: Position,
    number: int,
    chance: Random,
) -> list[str]:
    """The seat's result, and who forfeited."""
    choices: dict[Seat, Choices] = {}

    def next_turn(history: History) -> Turn:
        position = history.end
        ties = len(list(takewhile(lambda held: not held.winner, history.auctions[::-1])))
        round = number + ties * ROUNDS_BETWEEN_TIES
        choices.update({s: players[s].choice(s, *game.locate(position, s), round) for s in SEATS})
        if not all(choices.values()):
            return FORFEITED
        x, o = (chance.choice(some) if some[1:] else some[0] for some in choices.values())
        held = _auction(game.rules, position, x, o, chance)
        return Turn(held, endless=not held.winner and ties + 1 == TIES_FOR_A_DRAW)

    def tell(held: Auction, before: Position, after: Position) -> None:
        for own, player in players.items():
            player.tell(own, held, before, after)

    for own, player in players.items():
        player.begin(own, start, number)
    history = play_on(History.at(game.rules, start), next_turn, tell)
    return forfeit_ends(seat, choices) if history.forfeited else [str(history.result(seat))]


def _auction(rules: Rules, position: Position, x: Choice, o: Choice, chance: Random) -> Auction:
    choices: dict[Seat, Choice] = {"X": x, "O": o}
    x_bid, o_bid = chance.randint(x.low, x.high), chance.randint(o.low, o.high)
    spend = choices[position.token].spend if position.token else None
    may_win = winners(rules, position, x_bid, o_bid, spend)
    if not may_win:
        return Auction(x_bid, o_bid, None, None)
    winner = chance.choice(may_win) if x_bid == o_bid else may_win[0]
    square = chance.choice(choices[winner].squares)
    return Auction(x_bid, o_bid, winner, square, position.token, spend)
