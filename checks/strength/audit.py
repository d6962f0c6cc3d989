"""The strength of an engine that has just been audited, from the audit's answers if it has them."""

from contextlib import nullcontext

import numpy as np

from ...solvers.rules import Seat
from ..ask.questions import StatesByBoard
from ..judge.log import Log
from ..model.finding import Finding
from ..model.scores import Strength
from ..model.terms import FORFEITING
from ..model.threads import in_a_thread, result_of
from ..play.players import MustSample, ScoredPlayer
from ..settings.model import Settings
from ..truth.auctions import Decisions
from ..truth.results import Array
from .deterministic import ANSWER_CHANGED, check_deterministic
from .forfeit_search import ForfeitSearch
from .measure import Sample, any_forfeits, exact_strength, strategies_of, strategy_of
from .sampled import sampled_games
from .strategy import Strategy
from .weaker import check_enough_games
from .yardstick import exact_yardstick, sampled_yardstick


def strength_in_an_audit(
    log: Log, findings: list[Finding], player: ScoredPlayer, settings: Settings, always_sample: bool
) -> tuple[Strength, Strength | None]:
    """The engine's, and the perfect player's."""
    game, is_logged = log.game, log.knows_whole_games()
    by_seat = _logged(log, settings) if is_logged else strategies_of(game, player, settings)
    # The audit may have met a forfeit that the engine makes only by chance, or only in a game.
    has_forfeited = any(
        f.reachable and f.kind in FORFEITING and f.question.op == "play" for f in findings
    )
    # From every stake the yardstick would double the cost of a plain --strength.
    has_yardstick = settings.compare == "strength" or settings.stake is not None
    try:
        player.check_it_can_be_exact()
        if not log.repeatable or (has_forfeited and not any_forfeits(by_seat)):
            raise MustSample(ANSWER_CHANGED)
        if always_sample:
            raise MustSample("to match the baseline")
        with exact_yardstick(game, settings) if has_yardstick else nullcontext() as perfect:
            strength = in_a_thread(exact_strength, by_seat)
            # A gate asks every decision again, so that rare dice raise no false alarm.
            check_deterministic(player, by_seat, settings, in_full=settings.gates_on_strength)
            return result_of(strength), perfect and result_of(perfect)
    except MustSample as why:
        if settings.gates_on_strength:
            check_enough_games(settings.games)
        search = ForfeitSearch(player, by_seat)
        sampled = Sample(search.noting(sampled_games(game, player, settings))).strength(str(why))
        sampled.forfeits = sampled.forfeits or has_forfeited or any_forfeits(search.strategies())
        return sampled, sampled_yardstick(game, settings) if has_yardstick else None


def _logged(log: Log, settings: Settings) -> list[Strategy]:
    """Both seats at once. Of several answers in a state, the first counts."""

    def on_board(seat: Seat, board: int, states: Array) -> Decisions:
        by_state = np.zeros((3, log.game.states.size), np.int16)
        for batch in reversed(log.on_board(seat, "play", board)):
            for column, codes in zip(by_state, batch.codes, strict=True):
                column[batch.states] = codes
        return Decisions(*by_state.take(states, axis=1))

    def decide(seat: Seat, wanted: StatesByBoard) -> list[Decisions]:
        return [on_board(seat, *one) for one in wanted]

    begun = [in_a_thread(strategy_of, log.game, decide, settings, seat) for seat in settings.seats]
    return [result_of(one) for one in begun]
