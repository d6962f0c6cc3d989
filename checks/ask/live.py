"""Whole games from the empty board, in order, with the engine told of each auction."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from ...solvers.rules import Seat
from ..engines.engine import Engine
from ..engines.protocol import Pairs, Request, Response, seed_for
from ..model import referee
from ..model.auction import is_legal, legal_bids, ways
from ..model.record import Auction, Witness
from ..model.terms import DRAW, LOSS, RESULTS, Decision, Position, holders
from ..settings.model import Settings
from ..truth.boards import EMPTY_BOARD
from ..truth.game import SolvedGame
from .opponent import Opponent

SHARE_NEAR_THRESHOLDS = 0.75
OFFSETS = (0, 0, 0, 0, 1, 1, 2, 3, 5, -1)  # from a threshold, in the engine's own coins
CHANCE_OF_A_REBID = 0.1


class Step(NamedTuple):
    position: Position
    response: Response
    decision: Decision
    slips: bool  # whether the opponent saw it throw something away, or forfeit


class Played(NamedTuple):
    number: int
    seat: Seat
    steps: list[Step]
    auctions: list[Auction]  # one for each step, but for a forfeit
    result: int
    below_guarantee: bool  # whether it ended below one that the engine had held

    @property
    def forfeited(self) -> bool:
        return len(self.auctions) < len(self.steps)

    def witness(self, at: int) -> Witness:
        start = self.steps[0].position
        mistakes = [n for n, step in enumerate(self.steps[: len(self.auctions)]) if step.slips]
        result = RESULTS[self.result]
        return Witness(*start[:3], at, result, self.auctions, self.forfeited, start.token, mistakes)


class Live:
    def __init__(self, game: SolvedGame, settings: Settings, engine: Engine) -> None:
        self._game, self._settings, self._engine = game, settings, engine
        self._opponent = Opponent(game, remembers=settings.compare == "states")

    def games(self, count: int) -> Iterator[Played]:
        """The first games of the audit. A seed gives an engine the same ones, if it plays alike."""
        seats = self._settings.seats
        for number in range(count):
            seat, chance = seats[number % len(seats)], Random(f"{self._settings.seed} {number}")
            yield self.play(number, seat, self._start(seat, chance))

    def play(
        self, number: int, seat: Seat, start: Position, script: Sequence[Auction] = ()
    ) -> Played:
        """The opponent keeps to the `script` for as long as the engine does."""
        game, engine, position = self._game, self._engine, start
        chance = Random(f"{self._settings.seed} {number} replies")
        mine, theirs = start.purses(seat)
        engine.tell("new_game", seat=seat, mine=mine, theirs=theirs, seed=self._seed(number))
        steps: list[Step] = []
        auctions: list[Auction] = []

        def ended(result: int, *forfeit: Step) -> Played:
            held = max(game.guarantee(step.position, seat) for step in (*steps, *forfeit))
            return Played(number, seat, [*steps, *forfeit], auctions, result, result < held)

        while game.boards.goes_on(position.board):
            response = self._ask(position, seat, self._seed(number, len(steps)))
            made = response.decision()
            if not is_legal(game.rules, position, seat, made):
                return ended(LOSS, Step(position, response, made, True))
            replies = self._opponent.replies(position, seat, made, chance)
            secures = min((reply.result for reply in replies), default=DRAW)
            steps.append(Step(position, response, made, secures < game.guarantee(position, seat)))

            has_slipped = any(step.slips for step in steps)
            only_a_tie_holds = has_slipped and secures > game.guarantee(position, seat, lucky=True)
            follows = script[: len(auctions)] == auctions and len(auctions) < len(script)
            scripted = script[len(auctions)] if follows else None
            if not replies or only_a_tie_holds:
                self._hold(auctions, Auction(made.bid, made.bid, None, None))
                return ended(DRAW)
            if scripted and scripted.fits(seat, made):
                position = referee.play(game.rules, position, self._hold(auctions, scripted))
            elif not has_slipped and self._rebids(position, seat, made, chance):
                self._hold(auctions, Auction(made.bid, made.bid, None, None))
            else:
                holding = [reply for reply in replies if reply.result == secures or not has_slipped]
                reply = self._opponent.choose(holding, seat, chance)
                held = referee.recorded(
                    game.rules, position.token, seat, made, reply.bid, reply.mark
                )
                self._hold(auctions, held)
                position = reply.after
        return ended(game.guarantee(position, seat))

    def _hold(self, auctions: list[Auction], held: Auction) -> Auction:
        auctions.append(held)
        self._engine.tell_of(held)
        return held

    def _rebids(self, position: Position, seat: Seat, made: Decision, chance: Random) -> bool:
        rules = self._game.rules
        can_tie = made.bid in legal_bids(rules, position.purses(seat)[1])
        again = rules.rebids and can_tie and not ways(rules, position, seat, made, made.bid)
        return again and chance.random() < CHANCE_OF_A_REBID

    def _ask(self, position: Position, seat: Seat, seed: int) -> Response:
        mine, theirs = position.purses(seat)
        token = position.token and position.token == seat
        request = Request("play", position.board, seat, seed, Pairs.of([mine], [theirs]), token)
        ((_, response),) = self._engine.ask([request])
        return response

    def _seed(self, *where: int) -> int:
        return seed_for(self._settings.seed, "live", *where)

    def _start(self, seat: Seat, chance: Random) -> Position:
        game, stake, pot = self._game, self._settings.stake, self._game.rules.pot
        token = chance.choice(holders(game.rules, self._settings.token))
        if stake is None:
            by_stake = game.guarantees(seat)[EMPTY_BOARD][game.states.by_stake(seat, token)]
            by_purse = by_stake if seat == "X" else by_stake[::-1]
            thresholds: list[int] = (np.flatnonzero(by_purse[1:] != by_purse[:-1]) + 1).tolist()
            purse = chance.randint(0, pot)
            if thresholds and chance.random() < SHARE_NEAR_THRESHOLDS:
                purse = min(max(chance.choice(thresholds) + chance.choice(OFFSETS), 0), pot)
            stake = purse if seat == "X" else pot - purse
        return Position("." * game.rules.cells, stake, pot - stake, token)
