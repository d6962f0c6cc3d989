"""The report as one page that needs nothing else. The templates escape by default."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..model.record import Report
from ..model.referee import positions
from . import (
    change_words,
    details,
    failure_words,
    finding_words,
    game_words,
    match_words,
    mix_words,
    overview,
    pictures,
    strength_words,
    words,
)
from .glossary import Glossary
from .layout import command_line
from .subjects import subject_of

_templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def fill(template: str, **values: object) -> str:
    return _templates.get_template(template).render(
        values,
        explained=Glossary().with_meanings,
        command_line=command_line,
        positions=positions,
        subject_of=subject_of,
        change_words=change_words,
        details=details,
        failure_words=failure_words,
        finding_words=finding_words,
        game_words=game_words,
        match_words=match_words,
        mix_words=mix_words,
        overview=overview,
        pictures=pictures,
        strength_words=strength_words,
        words=words,
    )


def render(report: Report) -> str:
    return fill("report.html", report=report)
