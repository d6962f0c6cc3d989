"""The strength of an engine that has just been audited, from the audit's answers if it has them."""

from contextlib import nullcontext

import numpy as np

from ...solvers.rules import Seat
from ..ask.questions import Wanted
from ..judge.log import Log
from ..model.meanwhile import meanwhile
from ..model.record import Strength
from ..model.terms import FORFEITING
from ..play.players import MustSample, Rated
from ..settings.model import Settings
from ..truth.auctions import Decisions
from ..truth.results import Array
from .deterministic import ANSWER_CHANGED, check_deterministic
from .measure import Sample, exact_strength, strategies_of, strategy_of
from .sampled import sampled_games
from .strategy import Strategy
from .weaker import check_enough_games
from .yardstick import exact_yardstick, sampled_yardstick


def strength_in_an_audit(
    log: Log, player: Rated, settings: Settings, always_sample: bool
) -> tuple[Strength, Strength | None]:
    """The engine's, and the perfect player's."""
    game = log.game
    # From every stake the yardstick would double the cost of a plain --strength.
    has_yardstick = settings.compare == "strength" or settings.stake is not None
    by_seat = (
        _logged(log, settings) if log.knows_whole_games() else strategies_of(game, player, settings)
    )
    try:
        player.check_it_can_be_exact()
        if always_sample or not log.repeatable:
            raise MustSample("since the baseline's are" if log.repeatable else ANSWER_CHANGED)
        with exact_yardstick(game, settings) if has_yardstick else nullcontext() as perfect:
            strength = meanwhile(exact_strength, by_seat)
            # A gate asks every decision again, so that rare dice raise no false alarm.
            check_deterministic(player, by_seat, settings, in_full=settings.gates_on_strength)
            return strength.result(), perfect and perfect.result()
    except MustSample as why:
        sampled = _sample(log, player, settings, by_seat).strength(str(why))
        return sampled, sampled_yardstick(game, settings) if has_yardstick else None


def _sample(log: Log, player: Rated, settings: Settings, by_seat: list[Strategy]) -> Sample:
    if settings.gates_on_strength:
        check_enough_games(settings.games)
    sample = Sample(sampled_games(log.game, player, settings), by_seat)
    if log.coverage.follows_games or log.games:  # then every answer is from its own games
        sample.forfeits |= any(op == "play" and kind in FORFEITING for _, op, kind in log.kinds())
    return sample


def _logged(log: Log, settings: Settings) -> list[Strategy]:
    """Both seats at once. Of several answers in a state, the first counts."""

    def on_board(seat: Seat, board: int, states: Array) -> Decisions:
        by_state = np.zeros((3, log.game.states.size), np.int16)
        for batch in reversed(log.on_board(seat, "play", board)):
            for column, codes in zip(by_state, batch.codes, strict=True):
                column[batch.states] = codes
        return Decisions(*by_state.take(states, axis=1))

    def decide(seat: Seat, wanted: Wanted) -> list[Decisions]:
        return [on_board(seat, *one) for one in wanted]

    begun = [meanwhile(strategy_of, log.game, decide, settings, seat) for seat in settings.seats]
    return [one.result() for one in begun]
