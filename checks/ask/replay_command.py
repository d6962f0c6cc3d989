"""The `bidcheck replay` command that comes with each finding, and with a crash."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from ...solvers.rules import Rules
from ..model.failure import Failure
from ..model.finding import Finding
from ..model.record import Report
from ..model.shell import without_double_quotes
from ..model.terms import Position
from ..model.text import storable
from ..settings.model import Settings
from ..settings.rules import flags_between
from .recipe import (
    Script,
    finding_id,
    may_not_recur,
)


def add_replay_commands(report: Report, settings: Settings, start: Path, repeatable: bool) -> None:
    for finding in report.findings:
        finding.replay = _for_a_finding(finding, settings, start, repeatable)
    if report.fault:
        report.fault.replay = _for_a_failure(report.fault, settings, start)


def _for_a_finding(
    finding: Finding, settings: Settings, start: Path, repeatable: bool
) -> list[str]:
    question, has_own_margin = finding.question, settings.margin != Settings().margin
    options: dict[str, object] = {
        "margin": finding.exploit and has_own_margin and repr(settings.margin),
        "request": not (question.alone and repeatable) and f"{question.round}:{question.states}",
    }
    if script := Script.of(finding):
        options |= {"request": None, "game": script.spelt(), "token": settings.token}
        options |= {"stake": settings.stake is not None and str(settings.stake)}
        options |= {"seat": settings.seat != "both" and settings.seat}
        options |= {"compare": settings.statistical and settings.compare}
    flags = _flags(options) + ["--may-not-recur"] * may_not_recur(finding)
    return _command(finding.id, settings, start, flags)


def _for_a_failure(failure: Failure, settings: Settings, start: Path) -> list[str]:
    """There is a command only if one question by itself makes the engine fail."""
    asked = failure.asked
    if not (asked and asked.alone) or asked.op in ("new_game", "on_auction"):
        return []
    mine, theirs = asked.purses[0] if asked.purses else (0, 0)  # a price has none
    position = Position.seen_by(asked.seat, asked.board, mine, theirs, asked.token)
    return _command(finding_id(asked.op, asked.seat, position), settings, start)


def _command(id: str, settings: Settings, start: Path, more: Sequence[str] = ()) -> list[str]:
    """It needs no file but the engine, and no path outside the project that could be left out."""

    def within(path: str | None) -> str | None:
        inside = path and Path(path).is_relative_to(start) and not settings.folder
        return Path(os.path.relpath(path, start)).as_posix() if path and inside else path

    options = {
        "engine": within(settings.engine),
        "cmd": settings.cmd and without_double_quotes(settings.cmd),
        "folder": settings.folder,
        "python": within(settings.python),
        "seed": settings.seed,
        "timeout": settings.timeout != Settings().timeout and f"{settings.timeout:g}",
    }
    rules = [flag.replace(" ", "=") for flag in flags_between(Rules(), settings.rules)]
    return ["bidcheck", "replay", id, *_flags(options), *more, *rules]


def _flags(options: Mapping[str, object]) -> list[str]:
    return [storable(f"--{name}={value}") for name, value in options.items() if value]
