"""The opponent in a live game. It sees the engine's decision before it replies."""

from random import Random

from msgspec import Struct

from ...solvers.rules import Seat
from ..model.terms import DRAW, LOSS, WIN
from ..truth.game import SolvedGame
from .replies import Replies, Run


class Candidate(Struct, gc=False):
    """A reply that the opponent considers."""

    run: Run
    bid: int
    state: int  # to which it leads
    result: int  # the engine's guarantee there
    at_a_threshold: bool


class Opponent:
    def __init__(self, game: SolvedGame, *, remembers: bool) -> None:
        """If it `remembers`, it prefers states that are new. Else its games are independent."""
        self._game, self._remembers = game, remembers
        self._visited: set[tuple[Seat, int, int]] = set()

    def candidates(self, replies: Replies, chance: Random) -> list[Candidate]:
        """From each run: a reply at random, and those on both sides of each threshold.

        So the reply that leaves the engine least is always among them.
        """
        lucky, found = self._game.with_luck(replies.seat), list[Candidate]()
        for run in replies.outright + replies.tied:
            results, first, end = lucky.on(run.board), run.states.start, run.states.stop
            states = {chance.randrange(first, end)}
            for result in (LOSS, DRAW, WIN) if end - first > 1 else ():
                if (state := results.find(result, first, end)) >= 0:
                    states |= {state, state - (state > first)}
            for state in sorted(states):
                bid = run.bids[state - first] if end - first > 1 else chance.choice(run.bids)
                at_a_threshold = state > 0 and results[state - 1] < results[state]
                found.append(Candidate(run, bid, state, results[state], at_a_threshold))
        if self._game.rules.ties_unknown:
            allowed = replies.open_to_the_opponent(lucky, if_equal="X")
            return [candidate for candidate in found if candidate.run in allowed]
        return found

    def choose(self, candidates: list[Candidate], seat: Seat, chance: Random) -> Candidate:
        """If it can, one that leaves the engine something to lose, by one coin, in a new state."""
        is_open = self._game.boards.is_open.item

        def appeal(reply: Candidate) -> float:
            return (
                2.5 * chance.random()
                + 2 * is_open(reply.run.board)
                + (reply.result > LOSS) * (1 + reply.at_a_threshold)
                + ((seat, reply.run.board, reply.state) not in self._visited)
            )

        chosen = max(candidates, key=appeal)
        if self._remembers:
            self._visited.add((seat, chosen.run.board, chosen.state))
        return chosen
