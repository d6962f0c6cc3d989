"""The opponent in a live game. It sees the engine's decision before it replies."""

from random import Random

from msgspec import Struct

from ...solvers.rules import Seat
from ..model.finding import Auction
from ..model.history import FORFEITED, Turn
from ..model.terms import DRAW, LOSS, WIN
from ..truth.game import SolvedGame
from .replies import Replies, Run

CHANCE_OF_A_REBID = 0.1
RANDOM_BONUS = 2.5  # chance adds between 0 and this to each reply's appeal


class Candidate(Struct, gc=False):
    """A reply that the opponent considers."""

    run: Run
    bid: int
    state: int  # to which it leads
    result: int  # the engine's guarantee there
    # How well this reply tests the engine: 2 points if the game goes on, 1 if the engine can still
    # force a draw or a win, 1 if one coin less would lower that, and 1 if the state is new.
    appeal: int


class Opponent:
    def __init__(self, game: SolvedGame, *, remembers: bool, takes_ties: bool) -> None:
        """If it `remembers`, it prefers states that are new. Else its games are independent.

        A tie of unknown rule goes the way that is better for the engine. If the opponent
        `takes_ties`, it may also go the other way, where that costs the engine nothing sure.
        """
        self._game, self._remembers, self._takes_ties = game, remembers, takes_ties
        self._visited: set[tuple[Seat, int, int]] = set()

    def reply(
        self, replies: Replies, has_erred: bool, scripted: Auction | None, rng: Random
    ) -> Turn:
        """Any reply while the engine has made no mistake. After one, a reply that punishes it."""
        if replies.forfeits:
            return FORFEITED
        game, seat, position = self._game, replies.seat, replies.position
        candidates, unlucky = self._by_luck(replies, self._candidates(replies, rng))
        secures = min((candidate.result for candidate in candidates), default=DRAW)
        mistake = secures < game.guarantee(position, seat)
        punishes = mistake or has_erred
        only_a_tie_holds = punishes and secures > game.guarantee(position, seat, lucky=True)
        if not candidates or only_a_tie_holds:
            return replies.tie(mistake=mistake, endless=True)
        if scripted and scripted.fits(seat, replies.decision):
            return Turn(scripted, mistake)
        if punishes:
            candidates = [candidate for candidate in candidates if candidate.result == secures]
        elif replies.can_be_bid_again and rng.random() < CHANCE_OF_A_REBID:
            return replies.tie(mistake=False, endless=False)
        elif self._takes_ties:
            sure, due = game.guarantees[seat], game.guarantee(position, seat)
            candidates += (one for one in unlucky if sure.on(one.run.board)[one.state] >= due)
        chosen = max(candidates, key=lambda one: one.appeal + RANDOM_BONUS * rng.random())
        if self._remembers:
            self._visited.add((seat, chosen.run.board, chosen.state))
        return Turn(replies.auction(chosen.run, chosen.bid), mistake)

    def _candidates(self, replies: Replies, rng: Random) -> list[Candidate]:
        """From each run: a reply at random, and those on both sides of each threshold.

        So the reply that leaves the engine least is always among them.
        """
        lucky, found = self._game.with_luck[replies.seat], list[Candidate]()
        for run in replies.outright + replies.tied:
            results, first, end = lucky.on(run.board), run.states.start, run.states.stop
            goes_on = self._game.boards.is_open.item(run.board)
            states = {rng.choice(run.states)}
            for result in (LOSS, DRAW, WIN) if end - first > 1 else ():
                if (state := results.find(result, first, end)) >= 0:
                    states |= {state, state - (state > first)}
            for state in sorted(states):
                bid = run.bids[state - first] if end - first > 1 else rng.choice(run.bids)
                guarantee = results[state]
                at_a_threshold = state > 0 and results[state - 1] < guarantee
                is_new = (replies.seat, run.board, state) not in self._visited
                appeal = 2 * goes_on + (guarantee > LOSS) + at_a_threshold + is_new
                found.append(Candidate(run, bid, state, guarantee, appeal))
        return found

    def _by_luck(
        self, replies: Replies, candidates: list[Candidate]
    ) -> tuple[list[Candidate], list[Candidate]]:
        """Those that the opponent can force, and those that need a tie of unknown rule."""
        if not self._game.rules.ties_unknown:
            return candidates, []
        allowed = replies.open_to_the_opponent(self._game.with_luck[replies.seat], if_equal="X")
        forced = [candidate for candidate in candidates if candidate.run in allowed]
        return forced, [candidate for candidate in candidates if candidate.run not in allowed]
