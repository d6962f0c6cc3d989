"""What follows the verdict at the top of every report: how strong it is, and what to fix first."""

from typing import NamedTuple

from ..model.failure import Failure
from ..model.finding import Finding
from ..model.record import Report
from ..model.terms import FORFEITING
from . import game_words
from .finding_words import shown
from .subjects import subject_of


def name(report: Report) -> str:
    """The engine's. It is empty if the report is of the cross-check alone."""
    return report.engine.name if report.engine else report.plan.engine or ""


def strength(report: Report) -> list[str]:
    """The sentence that matters most comes first."""
    subject = subject_of(report)
    return list(subject.strength()) if subject and not crash(report) else []


def real_games(report: Report) -> list[str]:
    """A sentence for each start that the user named."""
    if not (engine := report.engine) or crash(report):
        return []
    return [game_words.real_start(start, engine, report.rules) for start in engine.starts]


def crash(report: Report) -> Failure | None:
    """The engine's own failure, which is shown as the first finding. An interrupt is none."""
    fault = report.fault
    return fault if fault and (fault.request or fault.stderr or fault.asked) else None


def number(report: Report, finding: Finding) -> int:
    return report.findings.index(finding) + 1 + bool(crash(report))


class FixFirst(NamedTuple):
    text: str
    finding: Finding | None = None  # that the text names
    label: str = "Fix first"


def fix_first(report: Report) -> FixFirst | None:
    baseline = report.baseline
    change = baseline and baseline.strength_change
    if crash(report):
        return FixFirst("Finding 1, because no audit can pass while the engine fails.")
    if report.fault:
        return FixFirst(report.fault.reason, label="Stopped")
    if baseline and baseline.refused:
        return FixFirst("The baseline, which is refused.")
    if report.status == "fail" and change and change.fell:
        return FixFirst("The change that made it weaker. The findings may predate it.")
    first = next(iter(shown(report)), None)
    return first and FixFirst(f"Finding {number(report, first)}{_why(report, first)}.", first)


def _why(report: Report, first: Finding) -> str:
    """Why `proof/ranking.py` put it first."""
    if first.kind in FORFEITING and first.question.op == "play":
        return ", because it forfeits the game"
    if first.loses_game:
        return ", because it costs a whole game"
    if first.reachable:
        return ", because a real game can reach it"
    fails = [report.plan.fails_on(one.kind, one.baseline) for one in report.findings]
    if fails[0] and not all(fails):
        return ", because it fails the gate"
    if first.root:
        return ", because an error there can spread to earlier boards"
    return ""
