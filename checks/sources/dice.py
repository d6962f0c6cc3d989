"""An engine that shows its dice. It is judged by whole games, so its answers fill no log."""

import numpy as np
from msgspec.structs import replace

from ...solvers.rules import SEATS
from ..ask.recipe import Recipe, ReplayResult
from ..dice.asking import DiceAsker, Faults
from ..dice.findings import EXPLOITABLE, exploit, exploitable_starts, forfeits
from ..dice.measure import dice_strength, scores_of
from ..dice.scores import DiceScores
from ..judge.log import Log
from ..model.errors import Refusal
from ..model.finding import Finding
from ..model.progress import progress
from ..model.record import EngineResult, GroupCount, Report
from ..model.terms import DICE_OPS, Position, one_of_each
from ..proof.describe import read_id
from ..proof.opening import Openings
from ..proof.ranking import MOST_FINDINGS
from ..proof.result import common_result
from ..settings.caller import Shard
from ..settings.model import Settings
from ..strength.measure import add_the_value
from .running import RunningEngine


class ShownDice(RunningEngine):
    refuses = dict.fromkeys(
        ("limit", "repeat", "games"),
        "an engine that shows its dice takes no --limit, --repeat or --games",
    )
    _by_seat: tuple[DiceScores, ...] = ()

    def refusals(self) -> list[tuple[object, str]]:
        settings, it = self.settings, "an engine that shows its dice"
        keeps_faults = settings.statistical or (settings.baseline and settings.compare == "states")
        return [
            (settings.scope != "games", f"{it} is judged by its own games: leave out --scope"),
            (keeps_faults, f"{it} is gated by its scores: pass --compare strength"),
            *super().refusals(),
        ]

    def collect(self, log: Log, shard: Shard) -> None:
        """All is asked in `follow_up`, which under pytest runs where the verdict is given."""

    def follow_up(self, log: Log) -> None:
        self._by_seat = () if log.failure else self._scores(log, self.settings)

    def prove(self, log: Log, report: Report) -> Openings:
        if not log.failure:
            result = common_result(log, self.name, self.settings, [])
            result.decisions = sum(scores.strategy.size for scores in self._by_seat)
            result.possible = len(DICE_OPS) * len(SEATS) * log.game.decisions
            result.share_judged, result.boards = result.decisions / result.possible, None
            result.strength, result.left_out = dice_strength(self._by_seat), self._engine.left_out
            add_the_value(result.strength, self._values(log.game), self.settings, may_wait=True)
            found = self._findings(log, result)
            report.engine = result
            report.findings = one_of_each(found, lambda one: one.kind, found, MOST_FINDINGS)
        return Openings(log, {})

    def _findings(self, log: Log, result: EngineResult) -> list[Finding]:
        """Those that forfeit come first. All are counted in the result."""
        values, found = self._values(log.game), list[Finding]()
        for strategy in (scores.strategy for scores in self._by_seat):
            found += forfeits(log.game, strategy.seat, strategy.faults)
        result.exploitable_from, result.counts[EXPLOITABLE] = {seat: [] for seat in SEATS}, 0
        for scores in self._by_seat:
            if starts := exploitable_starts(values, scores, self.settings.margin):
                found.append(exploit(values, scores, starts))
                result.exploitable_from[scores.strategy.seat] = sorted({s.x_coins for s in starts})
        for one in found:
            result.counts[one.kind] += one.count
            group = GroupCount(one.seat, one.question.op, one.kind, one.cause, None, one.count)
            result.groups.append(group)
        return found

    def measure_strength(self, log: Log, report: Report, always_sample: bool) -> None:
        """`prove` has done so."""

    def replay(self, log: Log, recipe: Recipe) -> ReplayResult:
        op, seat, position = read_id(recipe.id, log.game)
        if recipe.id.endswith(EXPLOITABLE):
            return self._score_again(log, replace(self.settings, seat=seat), position)
        if op not in DICE_OPS:
            raise Refusal(f"{self.name} now shows its dice, so its `{op}` is not asked")
        dice, faults = DiceAsker(log.game, self._engine, log.seed), Faults()
        board, state = log.game.locate(position, seat)
        (dice.mixes if op == "bids" else dice.squares)(seat, [(board, np.array([state]))], faults)
        self._engine.finish()
        found = forfeits(log.game, seat, faults)
        return ReplayResult("wrong", found[0]) if found else ReplayResult("legal")

    def _score_again(self, log: Log, settings: Settings, start: Position) -> ReplayResult:
        if start != Position.start(settings.rules, "X", start.x_coins, start.token):
            raise Refusal("an exploitable start has the empty board and the whole pot")
        settings = replace(settings, stake=start.x_coins, token=start.token)
        values = self._values(log.game)
        (scores,) = scores_of(DiceAsker(log.game, self._engine, log.seed), settings)
        if exploitable_starts(values, scores, settings.margin):
            return ReplayResult("wrong", exploit(values, scores, [start]))
        return ReplayResult("within_margin")

    def _scores(self, log: Log, settings: Settings) -> tuple[DiceScores, ...]:
        self._pool.failures.allow_no_more()  # a restart would not make the scores whole
        dice, shows = DiceAsker(log.game, self._engine, log.seed), self._caller.shows_progress
        with self._asking(log), progress("Asking", None, "mixes", shows) as dice.advance:
            return tuple(scores_of(dice, settings))
        return ()
