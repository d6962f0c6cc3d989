"""The opponent in a live game. It sees the engine's decision before it replies."""

from collections.abc import Iterator
from itertools import groupby
from random import Random
from typing import NamedTuple

from ...solvers.rules import OTHER, Seat
from ..model.auction import free_squares, legal_bids, marked, ways
from ..model.terms import DRAW, LOSS, WIN, Decision, Position
from ..truth.game import SolvedGame


class Reply(NamedTuple):
    bid: int
    mark: tuple[Seat, int]  # the winner, and its square
    after: Position
    result: int  # the engine's guarantee there
    at_a_threshold: bool


class Opponent:
    def __init__(self, game: SolvedGame, *, remembers: bool) -> None:
        """If it `remembers`, it prefers states that are new. Else its games are independent."""
        self._game, self._remembers = game, remembers
        self._visited: set[tuple[Seat, Position]] = set()

    def replies(
        self, position: Position, seat: Seat, made: Decision, chance: Random
    ) -> list[Reply]:
        """Lower, equal and higher ones, on both sides of each threshold, and so the worst too."""
        allowed = legal_bids(self._game.rules, position.purses(seat)[1])
        lower = range(allowed.start, min(made.bid, allowed.stop))
        higher = range(max(made.bid + 1, allowed.start), allowed.stop)
        equal = range(made.bid, made.bid + (made.bid in allowed))
        below, above, ties = (
            list(self._among(position, seat, made, bids, chance)) if bids else []
            for bids in (lower, higher, equal)
        )
        if self._game.rules.ties_unknown and ties:  # such a tie goes the engine's way
            ways_to_go = [list(way) for _, way in groupby(ties, lambda tie: tie.mark[0])]
            ties = max(ways_to_go, key=lambda way: min(tie.result for tie in way))
        return below + above + ties

    def choose(self, replies: list[Reply], seat: Seat, chance: Random) -> Reply:
        """One that leaves the engine something to lose, by one coin, in a new state, if it can."""

        def appeal(reply: Reply) -> float:
            return (
                2.5 * chance.random()
                + 2 * self._game.boards.goes_on(reply.after.board)
                + (reply.result > LOSS) * (1 + reply.at_a_threshold)
                + ((seat, reply.after) not in self._visited)
            )

        chosen = max(replies, key=appeal)
        if self._remembers:
            self._visited.add((seat, chosen.after))
        return chosen

    def _among(
        self, position: Position, seat: Seat, made: Decision, bids: range, chance: Random
    ) -> Iterator[Reply]:
        """Along some replies on one side of the bid, each coin more leads to the next state."""
        game, free = self._game, free_squares(position.board)
        for winner, paid in ways(game.rules, position, seat, made, bids[0]):
            first = game.states.of(paid, seat)
            count = len(bids) if winner == OTHER[seat] or game.rules.both_pay else 1
            for square in (s for s in free if winner != seat or s == made.square):
                board = marked(paid, winner, square).board
                results = game.guarantees_on(board, seat, True)
                changes = (results.find(r, first, first + count) for r in (LOSS, DRAW, WIN))
                states = {
                    state - back for state in changes for back in (0, 1) if state - back >= first
                }
                for state in sorted(states | {first + chance.randrange(count)}):
                    bid = bids[state - first] if count > 1 else chance.choice(bids)
                    edge = state > 0 and results[state - 1] < results[state]
                    after = game.states.position(board, seat, state)
                    yield Reply(bid, (winner, square), after, results[state], edge)
