"""Plays a live game again from its start."""

import re
from typing import NamedTuple

import numpy as np

from ...solvers.rules import Seat
from ..ask.answers import Answers, Place
from ..ask.live import Live, Played
from ..engines.engine import Engine
from ..judge.grading import grade
from ..model import referee
from ..model.errors import Refusal
from ..model.record import Auction, Finding, Witness
from ..model.terms import Position
from ..model.text import excerpt, one_line
from ..proof.describe import attach_witness, describe
from ..settings.model import Settings
from ..truth.game import SolvedGame

_SEATS: dict[str, Seat | None] = {"X": "X", "O": "O", "": None}
_CHOICES = {"s": True, "c": False, "": None}  # to spend the token, or to concede
# The token's holder and its choice, the two bids, and the winner and its square.
_AUCTION = r"([XO]?)(s|c|)(\d{1,9})-(\d{1,9})(?:([XO])(\d{1,2}))?"


class Replayed(NamedTuple):
    engine: str
    now: Finding | None  # None if the answer is not wrong now
    not_judged: bool = False
    only_in_request: bool = False  # the engine is right when it is asked this question alone
    not_reached: bool = False  # the game no longer comes to the question


class Script(NamedTuple):
    """A live game as far as a finding, in a form that fits on a command line."""

    number: int
    stake: int
    token: Seat | None
    auctions: list[Auction]

    @staticmethod
    def of(finding: Finding) -> "Script | None":
        witness, number = finding.witness, finding.question.game
        if number is None or witness is None:
            return None
        return Script(number, witness.stake, witness.token, witness.auctions[: witness.at])

    @staticmethod
    def read(text: str) -> "Script":
        head = re.fullmatch(rf"(\d{{1,6}}):(\d{{1,9}})([XO]?)((?:,{_AUCTION})*)", text, re.ASCII)
        if not head:
            raise Refusal(
                f"--game is {one_line(text, 40)!r}, which is not a game as a report gives it"
            )
        auctions: list[Auction] = []
        for token, choice, x, o, winner, square in re.findall(_AUCTION, head[4]):
            at, spend = int(square) if square else None, _CHOICES[choice]
            auctions.append(Auction(int(x), int(o), _SEATS[winner], at, _SEATS[token], spend))
        return Script(int(head[1]), int(head[2]), _SEATS[head[3]], auctions)

    def spelt(self) -> str:
        def one(held: Auction) -> str:
            choice = next(letter for letter, spend in _CHOICES.items() if spend == held.spend)
            placed = f"{held.winner}{held.square}" if held.winner else ""
            return f",{held.token or ''}{choice}{held.x_bid}-{held.o_bid}{placed}"

        return f"{self.number}:{self.stake}{self.token or ''}{''.join(map(one, self.auctions))}"


def replay_game(
    game: SolvedGame,
    engine: Engine,
    seat: Seat,
    asked: Position,
    script: Script,
    settings: Settings,
) -> Replayed:
    rules = game.rules
    start = Position("." * rules.cells, script.stake, rules.pot - script.stake, script.token)
    try:
        referee.positions(rules, Witness(*start[:3], 0, "loss", script.auctions, token=start.token))
    except referee.Foul as foul:
        raise Refusal(f"the game is damaged, or is for other rules: {foul}") from None

    played = Live(game, settings, engine).play(script.number, seat, start, script.auctions)
    reached = any(step.position == asked for step in played.steps)
    now = _slip(game, played, asked if reached else None)
    if not now and engine.stateful:  # it may remember the games before
        engine.close()
        *_, played = Live(game, settings, engine).games(script.number + 1)
        now = _slip(game, played, asked)
    engine.finish_telling()
    return Replayed(engine.name, now, not_reached=not reached)


def _slip(game: SolvedGame, played: Played, where: Position | None) -> Finding | None:
    """The game's first fault, in one position or in any."""
    for at, (position, response, _, slips) in enumerate(played.steps):
        if slips and where in (None, position):
            board, state = game.locate(position, played.seat)
            answers = Answers(0, ["play"], 1, game.states.size)
            answers.enter(Place("play", 0, np.array([state])), response)
            graded = grade(game, played.seat, np.array([board]), answers)
            if finding := describe(game, "play", played.seat, position, graded, 0):
                finding.error = excerpt(response.error) or None
                attach_witness(game, finding, played.witness(at), played.steps[-1].decision)
                return finding
    return None
