"""The findings of an engine that shows its dice: answers that forfeit, and exploitable starts."""

from fractions import Fraction

from ...solvers.rules import Seat
from ..ask.recipe import finding_id
from ..model.finding import Exploit, Finding, Question
from ..model.scores import DECIMALS
from ..model.terms import Kind, Op, Position
from ..play.best_mixes import BestMixes
from ..proof.describe import finding_at
from ..truth.boards import EMPTY_BOARD
from ..truth.game import SolvedGame
from ..truth.results import ONE
from ..values.checker import most_rounding
from ..values.values import Values
from .asking import Faults
from .leak import LeakSearch
from .scores import DiceScores

EXPLOITABLE = "exploitable"


def forfeits(game: SolvedGame, seat: Seat, faults: Faults) -> list[Finding]:
    """One for each cause."""
    found: list[Finding] = []
    for op, cause, position, said, error in faults.firsts.values():
        one = _finding(game, seat, op, position, "illegal" if error is None else "error")
        one.cause, one.count, one.error = cause, faults.counts[cause], error
        if error is None:
            one.claimed, one.square = (said, None) if op == "bids" else (None, said)
        found.append(one)
    return found


def exploitable_starts(values: Values, scores: DiceScores, margin: float) -> list[Position]:
    """Those from which it is proved to give away more than the margin, the worst first."""
    game, seat = values.game, scores.strategy.seat
    given_away: dict[Position, Fraction] = {}
    for state in scores.strategy.starts.tolist():
        start = game.position(seat, EMPTY_BOARD, state)
        best = Fraction(scores.on("best", EMPTY_BOARD).item(state), ONE)
        given_away[start] = values.bounds(start, seat).low - best - most_rounding(game.rules)
    worst_first = sorted(given_away, key=given_away.__getitem__, reverse=True)
    return [start for start in worst_first if given_away[start] > Fraction(repr(margin))]


def exploit(values: Values, scores: DiceScores, starts: list[Position]) -> Finding:
    """The first of the starts stands for all."""
    game, strategy, seat, start = values.game, scores.strategy, scores.strategy.seat, starts[0]
    op, position, worth, gets, reply = LeakSearch(values, scores).worst_leak(start)
    found = _finding(game, seat, op, position, EXPLOITABLE)
    found.id, found.count = f"{finding_id('play', seat, start)}-{EXPLOITABLE}", len(starts)
    best = scores.on("best", EMPTY_BOARD).item(game.states.of(start, seat)) / ONE
    found.exploit = Exploit(
        stake=start.x_coins,
        token=start.token,
        value=float(round(values.bounds(start, seat).middle, DECIMALS)),
        best=round(best, DECIMALS),
        worth=round(worth, DECIMALS),
        gets=round(gets, DECIMALS),
        reply=reply,
    )
    if op == "bids":
        found.exploit.weights = strategy.weights(position)
        found.exploit.best_weights = BestMixes(values).weights(position, seat)
    else:
        found.square = strategy.square(position)
        found.exploit.best_square = values.square(position, seat)
    return found


def _finding(game: SolvedGame, seat: Seat, op: Op, position: Position, kind: Kind) -> Finding:
    found = finding_at(game, seat, position, kind, Question(op, 0, "", alone=True))
    found.reachable = True
    return found
