"""The report as one page that needs nothing else. The templates escape by default."""

import re
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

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


def _with_code(text: str) -> Markup:
    """Options, and names in backticks, as code. Only for our own text: the backticks are lost."""
    code = r"`([^`]+)`|(--[a-z-]+(?: [A-Z]+\b| strength)?)"
    return Markup(re.sub(code, r"<code>\1\2</code>", str(escape(text))))


def fill(template: str, **values: object) -> str:
    return _templates.get_template(template).render(
        values,
        explained=Glossary().with_meanings,
        with_code=_with_code,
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
