"""A baseline of strength: the engine's scores from its starts. It fails only if it gets weaker."""

from contextlib import suppress

from msgspec.structs import replace

from ...solvers.rules import Seat
from ..judge.log import Log
from ..model.coverage import Coverage
from ..model.errors import Refusal
from ..model.record import BaselineResult, Report
from ..model.scores import DECIMALS, Strength
from ..model.terms import CLAIM_OPS, OPPONENTS, Op
from ..model.text import count, listed
from ..proof.opening import Openings
from ..report import change_words, strength_words
from ..report.layout import command_line
from ..settings.lookup import values_for
from ..settings.model import Settings
from ..settings.options import SHARED_WITH_COMPARE
from ..settings.parsing import parse
from ..settings.rules import flags_between
from ..strength.weaker import change_between, why_not_comparable
from .baseline import AFTER_A_MERGE, Baseline, BaselineFile

NOW_SAMPLED = (
    "its scores are exact, and the engine's are now sampled, {}. Run bidcheck compare OLD NEW, "
    "which samples both, and then add --update-baseline."
)
OTHER_SEED = (
    " The baseline had --seed {}, which matters if the engine picks a random number when it starts."
)
_NOT_KEPT = {
    "needs_chance": False,
    **dict.fromkeys(("why_sampled", "value", "exploitability", "why_no_value")),
}
NOT_COMPARED = " The old scores were measured otherwise, and are replaced without a comparison."


class _File(BaselineFile, kw_only=True):
    strength: Strength | None  # None until the first update


class StrengthBaseline(Baseline[_File]):
    shape, empty = _File, {"strength": None}
    advice = "keeps scores. Pass --compare strength"
    _now: Strength  # this run's

    @property
    def needs_a_sample(self) -> bool:
        """An update is exact again if it can be."""
        old = self._stored.strength
        return bool(old and not old.exact and not self._settings.update_baseline)

    def compare(self, report: Report, log: Log, openings: Openings) -> BaselineResult | None:
        if log.failure or not (report.engine and report.engine.strength):
            return None
        result, old, name = BaselineResult(self._name), self._stored.strength, self._source.name
        new = self._now = report.engine.strength
        updates = self._settings.update_baseline
        result.summary = [f"{result.path} keeps the engine's scores."]
        unlike = old and why_not_comparable(old, new, self._settings.rules)
        if old and old.exact == new.exact and not (unlike or self._other_settings()):
            self._compare(result, old, new)
        elif unlike and not updates:
            reason = f"it {'now shows' if new.shows_dice else 'no longer shows'} its dice"
            return self._refuse(result, reason, f"{unlike}. Add --update-baseline.")
        elif not updates:
            reason = "its scores can no longer be exact"
            return self._refuse(result, reason, NOW_SAMPLED.format(new.why_sampled))
        else:
            result.verdict = f"{name} scores {new.overall:.6g} overall."
            if new.forfeits:
                result.verdict += f" It has {strength_words.FORFEITS}."
            if old:
                result.verdict += NOT_COMPARED
        if updates:
            result.verdict = f"The baseline is updated: {result.verdict}"
        if faults := sum(group.count for group in report.engine.groups if group.op in CLAIM_OPS):
            result.verdict += f" No score counts its {count(faults, 'faulty claim')}."
        return result

    def _compare(self, result: BaselineResult, old: Strength, new: Strength) -> None:
        settings, updates = self._settings, self._settings.update_baseline
        change = change_between(old, new, settings.margin)
        result.strength, result.strength_change = old, change
        than = "before" if updates else "its baseline"
        result.verdict = change_words.verdict(self._source.name, than, old, new, change)
        result.fails = bool(change.fell or (settings.fail_on_fixed and change.rose))
        if change.fell and not updates:
            if (seed := self._stored.coverage[-1].seed) != settings.seed:
                result.verdict += OTHER_SEED.format(seed)
            result.verdict += f" To see where, run `{self._compare_command()}`."
        elif change.rose and not updates:
            result.verdict += " Run with --update-baseline to hold on to that."
        hopeless = replace(old, best=0, careless=0, random=0, overall=0)
        if not change_between(old, hopeless, settings.margin).fell:
            result.warning = "This baseline would pass even an engine that loses every game."
            result.verdict += f" {result.warning}"

    def _compare_command(self) -> str:
        """With each option in which this run differs from what that command would take."""
        usual = Settings()
        with suppress(Refusal):  # the library's audit does not need a sound settings file
            usual = parse(values_for({}, also=SHARED_WITH_COMPARE))
        words = " ".join(flags_between(usual.rules, self._settings.rules)).split()
        for name in SHARED_WITH_COMPARE:
            if (value := getattr(self._settings, name)) not in (None, getattr(usual, name)):
                words += [f"--{name}", str(value)]
        return command_line(["bidcheck", "compare", "OLD", "NEW", *words])

    def _check_ops(self) -> None:
        """An engine may go from `play` to dice or back, and claims count towards no score."""

    def _check_questions(self, seat: Seat) -> None:
        if other := self._other_settings():
            raise Refusal(
                f"the baseline {self._file.name} has scores for other games. It was made with "
                f"{listed(other)}. Do the same, or add --update-baseline to replace the scores."
            )

    def _other_settings(self) -> list[str]:
        """Those that the stored scores depend on, and that this run does not share, in words."""
        if not (old := self._stored.strength):
            return []
        then = _deciding(self._stored.coverage[-1], old)
        return [
            f"no --{name}" if value is None else f"--{name} {value}"
            for name, value in then.items()
            if getattr(self._settings, name) != value
        ]

    def _scored(self) -> Coverage:
        """The scores cover the engine's own games, whatever else the audit asked."""
        run = self._run
        asked: list[Op] = [op for op in run.questions if op not in CLAIM_OPS]
        return Coverage(run.seats, "games", asked, run.seed, run.stake, run.token)

    def _coverage_with_this_run(self) -> list[Coverage]:
        return [self._scored()]

    def _accept(self, log: Log, openings: Openings) -> None:
        self._stored.strength = replace(self._now, **_NOT_KEPT)

    def _opened(self, stored: _File) -> _File:
        if not (stored.strength and len(stored.coverage) == 1 and _is_consistent(stored.strength)):
            raise Refusal(
                f"the baseline {self._file.name} is damaged: its scores do not fit together. "
                + AFTER_A_MERGE
            )
        return stored


def _deciding(run: Coverage, strength: Strength) -> dict[str, object]:
    """The options that the scores depend on."""
    starts = {name: run.options[name] for name in ("seat", "stake", "token")}
    return starts if strength.exact else starts | {"games": strength.games, "seed": run.seed}


def _is_consistent(strength: Strength) -> bool:
    """Each of the four scores was rounded by at most half of its last decimal."""
    best, careless, random, overall = (
        round(getattr(strength, name) * 10**DECIMALS) for name in (*OPPONENTS, "overall")
    )
    is_the_mean = abs(best + careless + random - 3 * overall) <= 3
    return is_the_mean and strength.exact == (strength.games is None)
