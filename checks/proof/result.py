"""The counts of a log, as the report gives them."""

from collections.abc import Iterable

from msgspec.structs import replace

from ...solvers.rules import SEATS
from ..judge.log import Log
from ..judge.tally import DISTANCES, Group
from ..model.finding import Start
from ..model.record import EngineResult, GroupCount, Spread
from ..model.terms import RESULTS, Result
from ..model.text import storable
from ..settings.model import Settings
from .opening import Openings
from .patterns import patterns


def common_result(log: Log, name: str, settings: Settings, order: Iterable[Group]) -> EngineResult:
    """The fields that a table and an engine share."""
    tally, marks, columns = log.tally(), range(log.game.rules.cells), range(len(DISTANCES))
    boards = None if log.plays else len(log.boards())
    return EngineResult(
        name=name,
        engine=settings.engine and storable(settings.engine),
        cmd=settings.cmd and storable(settings.cmd),
        folder=settings.folder and storable(settings.folder),
        ops=log.coverage.questions,
        share_judged=(boards or 0) / log.game.boards.size,
        claims=tally.claims,
        boards=boards,
        counts=tally.counts,
        groups=[GroupCount(g.seat, *g.cause, g.novelty, tally.groups[g]) for g in order],
        spread=Spread(list(DISTANCES), [[tally.spread[m, c] for c in columns] for m in marks]),
    )


def engine_result(
    log: Log, name: str, settings: Settings, openings: Openings, starts: list[Start]
) -> EngineResult:
    game, tally, possible = log.game, log.tally(), len(SEATS) * log.game.decisions
    share = (tally.decisions - tally.not_judged) / possible
    if not log.plays:
        on_a_board = sum(1 if op == "price" else game.states.size for op in log.coverage.questions)
        share = tally.claims / (len(SEATS) * game.boards.size * on_a_board)
    by_token = {token: openings.stakes(openings.beaten, token) for token in SEATS}
    # A game that was played again, and went otherwise, is in the log twice. Its worse end counts.
    best_first = sorted(log.games, key=lambda one: -one.result)
    ends = list({one.number: one.result for one in best_first}.values())
    by_result: dict[Result, int] = {name: ends.count(code) for code, name in enumerate(RESULTS)}
    below_guarantee = {one.number for one in log.games if one.result < one.best_guarantee(game)}
    return replace(
        common_result(log, name, settings, sorted(tally.groups)),
        python=settings.python and storable(settings.python),
        decisions=tally.decisions,
        not_judged=tally.not_judged,
        loose_claims=tally.loose_claims,
        at_stake=tally.at_stake,
        possible=possible,
        share_judged=share,
        opening=openings.stakes(openings.beaten),
        opening_by_token=by_token if game.rules.has_token else None,
        opening_complete=log.knows_whole_games() and not game.rules.ties_unknown,
        loses_from=openings.stakes(openings.lost),
        starts=starts,
        games=log.coverage.games and len(ends),
        game_results=by_result if log.coverage.games else None,
        games_below_guarantee=log.coverage.games and len(below_guarantee),
        asked_again=log.asked_again,
        repeatable=log.repeatable,
        restarts=log.restarts,
        patterns=patterns(log),
    )
