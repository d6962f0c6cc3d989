"""Asks an engine the question of one finding again."""

import re
from contextlib import ExitStack
from pathlib import Path

from msgspec.structs import replace

from ..cross.run import agreed
from ..model import referee
from ..model.errors import Refusal
from ..model.record import Finding, Question, Report
from ..model.text import one_line
from ..settings.host import Host
from ..settings.model import Settings, parse
from ..settings.rules import as_options
from ..sources.registry import open_source
from ..sources.source import Recipe, Replayed


def stored_finding(report: Report, finding_id: str, settings: Settings) -> tuple[Finding, Settings]:
    """And the settings of its audit, but that an engine in the given ones takes its place."""
    then = next((finding for finding in report.findings if finding.id == finding_id), None)
    if then is None or report.engine is None:
        held = ", ".join(finding.id for finding in report.findings) or "none"
        raise Refusal(f"the report has no finding {finding_id}. Its findings: {held}")
    try:
        if then.witness:
            referee.verify(report.rules, then, then.witness)
    except referee.Foul as foul:
        raise Refusal(f"the finding {finding_id} is damaged: {foul}") from None
    named = settings if settings.has_engine else report.engine
    return then, replace(
        parse(as_options(report.rules)),
        engine=named.engine,
        cmd=named.cmd,
        folder=settings.folder or named.folder,
        python=settings.python or named.python,
        seed=report.plan.seed,
        timeout=settings.timeout,
        seat=report.plan.seats[0] if len(report.plan.seats) == 1 else "both",
        stake=report.plan.stake,
        token=report.plan.token,
        compare=report.plan.compare,
    )


def read_request(text: str | None) -> Question | None:
    parts = re.fullmatch(r"([0-9]{1,9}):(.+)", text or "")
    if text is not None and not parts:
        raise Refusal(f"--request is {one_line(text, 40)!r}, but must be ROUND:STATES")
    return parts and Question("play", int(parts[1]), parts[2])


def replay(recipe: Recipe, settings: Settings) -> Replayed:
    settings = replace(settings, scope="live" if recipe.script else "all", jobs=1)
    with ExitStack() as stack:
        source = open_source(settings, Host(Path.cwd()), stack)
        return source.replay(agreed(settings.rules), recipe)
