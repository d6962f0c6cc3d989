"""The command that meets a finding again."""

import os
from pathlib import Path

from ...solvers.rules import Rules
from ..ask.script import Script
from ..model.record import Finding
from ..model.text import storable
from ..settings.model import Settings
from ..settings.rules import flags_between


def command_for(finding: Finding, settings: Settings, start: Path, repeatable: bool) -> list[str]:
    """It needs no file but the engine, and no path outside the project that could be left out."""

    def within(path: str | None) -> str | None:
        inside = path and Path(path).is_relative_to(start) and not settings.folder
        return os.path.relpath(path, start) if path and inside else path

    question = finding.question
    options = {
        "engine": within(settings.engine),
        "cmd": settings.cmd,
        "folder": settings.folder,
        "python": within(settings.python),
        "seed": settings.seed,
        "timeout": settings.timeout != Settings().timeout and f"{settings.timeout:g}",
        "request": not (question.alone and repeatable) and f"{question.round}:{question.states}",
    }
    if script := Script.of(finding):
        options |= {"request": None, "game": script.spelt(), "token": settings.token}
        options |= {"stake": settings.stake is not None and str(settings.stake)}
        options |= {"seat": settings.seat != "both" and settings.seat}
        options |= {"compare": settings.compare != "states" and settings.compare}
    rules = [flag.replace(" ", "=") for flag in flags_between(Rules(), settings.rules)]
    named = [storable(f"--{name}={value}") for name, value in options.items() if value]
    return ["bidcheck", "replay", finding.id, *named, *rules]
