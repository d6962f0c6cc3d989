"""One game of a match, played out under the referee."""

from itertools import product, takewhile
from random import Random

from ...solvers.rules import SEATS, Rules, Seat
from ..model.auction import legal_bids, paid, winners
from ..model.finding import Auction
from ..model.history import FORFEITED, History, Turn, play_on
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
    rng: Random,
) -> list[str]:
    """The seat's result, and who forfeited."""
    rules, choices = game.rules, dict[Seat, Choices]()  # a seat that forfeits has none

    def next_turn(history: History) -> Turn:
        position = history.end
        ties = len(list(takewhile(lambda auction: not auction.winner, history.auctions[::-1])))
        round = number + ties * ROUNDS_BETWEEN_TIES
        choices.update({s: players[s].choice(s, *game.locate(position, s), round) for s in SEATS})
        if not all(choices.values()):
            return FORFEITED
        is_last = ties + 1 == TIES_FOR_A_DRAW or (ties > 0 and can_skip_the_ties(position))
        pair = is_last and _without_a_tie(choices["X"], choices["O"], rng)
        made = dict(zip(SEATS, pair or [_drawn(choices[s], rng) for s in SEATS], strict=True))
        for own in SEATS:
            if made[own].low not in legal_bids(rules, position.purses(own)[0]):
                choices[own] = ()
        if not all(choices.values()):
            return FORFEITED
        auction = _auction(rules, position, made, rng)
        if winner := auction.winner:
            after = paid(rules, position, auction.x_bid, auction.o_bid, winner)
            auction.square = players[winner].square(winner, after, made[winner], rng)
            if auction.square is None:
                choices[winner] = ()
                return FORFEITED
        return Turn(auction, endless=is_last and not winner)

    def can_skip_the_ties(position: Position) -> bool:
        """Whether both draw from the same bids after each tie, so that only the last counts."""
        if any(one.low < one.high for one in (*choices["X"], *choices["O"])):
            return False
        return all(players[own].repeats(own, *game.locate(position, own)) for own in SEATS)

    def tell(auction: Auction, before: Position, after: Position) -> None:
        for own, player in players.items():
            player.tell(own, auction, before, after)

    for own, player in players.items():
        player.begin(own, start, number)
    history = play_on(History.at(rules, start), next_turn, tell)
    return forfeit_ends(seat, choices) if history.forfeited else [str(history.result(seat))]


def _drawn(some: Choices, rng: Random) -> Choice:
    if any(one.weight != 1 for one in some):
        return rng.choices(some, [one.weight for one in some])[0]
    return rng.choice(some) if some[1:] else some[0]


def _without_a_tie(x: Choices, o: Choices, rng: Random) -> tuple[Choice, Choice] | None:
    """A mix may end the ties only once in a billion bids. This skips to that bid."""
    pairs = [(a, b) for a, b in product(x, o) if not a.low == a.high == b.low == b.high]
    weights = [a.weight * b.weight for a, b in pairs]
    return rng.choices(pairs, weights)[0] if any(weights) else None


def _auction(rules: Rules, position: Position, made: dict[Seat, Choice], rng: Random) -> Auction:
    """Its square is still to be named."""
    x_bid, o_bid = (rng.randint(one.low, one.high) for one in made.values())
    spend = made[position.token].spend if position.token else None
    may_win = winners(rules, position, x_bid, o_bid, spend)
    if not may_win:
        return Auction(x_bid, o_bid, None, None)
    winner = rng.choice(may_win) if x_bid == o_bid else may_win[0]
    return Auction(x_bid, o_bid, winner, None, position.token, spend)
