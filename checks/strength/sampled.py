"""Scores from whole games, for a player that is random or has a memory.

No opponent can know such a player, so a careful one goes by the solved game. The seed decides
every start and every toss of the opponent's, whoever the player is.
"""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from typing import NamedTuple

from ...solvers.rules import OTHER, Seat
from ..ask.replies import Replies, Run
from ..model.auction import forfeits_in_play, legal_bids
from ..model.history import FORFEITED, History, Turn, play_on
from ..model.terms import OPPONENTS, Decision, Opponent, Position, Result
from ..play.players import ScoredPlayer
from ..settings.model import Settings
from ..truth.boards import EMPTY_BOARD
from ..truth.game import SolvedGame
from ..truth.results import Array
from .definition import CHANCE_OF_CARE

ScoresOn = Callable[[int], Array]  # for a board: by state, numbers that rise with the score


class SampledGame(NamedTuple):
    opponent: Opponent
    seat: Seat
    history: History
    decisions: list[Decision]  # one for each turn

    @property
    def result(self) -> Result:
        return self.history.result(self.seat) or "loss"


def sampled_games(
    game: SolvedGame, player: ScoredPlayer, settings: Settings
) -> Iterator[SampledGame]:
    """`settings.games` against each opponent, by a new process."""
    player.end_process()
    seats = settings.seats
    starts = {seat: game.states.starts(seat, settings.stake, settings.token) for seat in seats}
    for number in range(len(OPPONENTS) * settings.games):
        nth, against = divmod(number, len(OPPONENTS))
        seat, rng = seats[nth % len(seats)], Random(f"{settings.seed} {number} strength")
        start = game.position(seat, EMPTY_BOARD, int(rng.choice(starts[seat])))
        yield _play(game, player, OPPONENTS[against], seat, start, number, rng)


def _play(
    game: SolvedGame,
    player: ScoredPlayer,
    opponent: Opponent,
    seat: Seat,
    start: Position,
    number: int,
    rng: Random,
) -> SampledGame:
    decisions, care = list[Decision](), float(CHANCE_OF_CARE[opponent])
    own_rng = Random(rng.random())  # a built-in player's, apart from the opponent's

    def next_turn(history: History) -> Turn:
        decisions.append(player.decide(seat, history.end, number, own_rng))
        replies = Replies(game, seat, history.end, decisions[-1])
        is_careful = rng.random() < care
        return reply(replies, game.guarantees[seat].__getitem__ if is_careful else None, rng)

    player.begin(seat, start, number)
    history = play_on(History.at(game.rules, start), next_turn, partial(player.tell, seat))
    return SampledGame(opponent, seat, history, decisions)


def reply(replies: Replies, scores_on: ScoresOn | None, rng: Random) -> Turn:
    """A careful reply by those scores, or with none a random one."""
    if forfeits_in_play(replies.game.rules, replies.position, replies.seat, replies.decision):
        return FORFEITED
    if not (replies.outright or replies.tied):
        return replies.tie(mistake=False, endless=True)
    run, bid = _careful(replies, scores_on, rng) if scores_on else _random(replies, rng)
    return Turn(replies.auction(run, bid))


def _random(replies: Replies, rng: Random) -> tuple[Run, int]:
    allowed = legal_bids(replies.game.rules, replies.position.purses(OTHER[replies.seat])[0])
    while True:  # until it is not a tie that is bid again
        bid = rng.choice(allowed)
        if runs := [run for run in replies.outright + replies.tied if bid in run.bids]:
            winner = rng.choice(sorted({run.winner for run in runs}))
            return rng.choice([run for run in runs if run.winner == winner]), bid


def _careful(replies: Replies, scores_on: ScoresOn, rng: Random) -> tuple[Run, int]:
    """Of the runs that leave the player least, any one, with its lowest bid that does so."""

    def scores_in(run: Run) -> Array:
        return scores_on(run.board)[run.states.start : run.states.stop]

    # A choice has one run, or for a toss the two between which the coin decides.
    choices = [[run] for run in replies.outright]
    won = [run for run in replies.tied if run.winner == replies.seat]
    lost = [run for run in replies.tied if run.winner != replies.seat]
    if replies.game.rules.tosses and won and lost:
        choices += [[run, *won] for run in lost]
    else:
        choices += [[run] for run in replies.tied]
    left = [sum(int(scores_in(run).min()) for run in runs) * (2 // len(runs)) for runs in choices]
    least = min(left)
    run = rng.choice(rng.choice([c for c, n in zip(choices, left, strict=True) if n == least]))
    return run, run.bids[int(scores_in(run).argmin())]
