"""How each record shows itself in Python: its `repr`, and its drawing in a notebook."""

import click

from ..model.comparison import Comparison
from ..model.drawing import Drawn, as_html, as_text
from ..model.finding import Finding
from ..model.match import Match
from ..model.record import Report
from ..model.text import count
from ..model.view import GameView, StateView
from . import blocks, finding_words, overview, words
from .layout import beside, hanging, labelled

_DRAWINGS: dict[type[Drawn], str] = {
    Report: "report.html",
    Finding: "finding.html",
    Comparison: "comparison.html",
    Match: "match.html",
    GameView: "game.html",
    StateView: "state.html",
}


def _text(lines: list[str]) -> str:
    return click.unstyle("\n".join(lines))


@as_text.register
def _(report: Report) -> str:
    lines = hanging(f"{words.badge(report)}  ", report.verdict)
    lines += labelled(("Strength", sentence) for sentence in overview.strength(report)[:1])
    if first := overview.fix_first(report):
        text = finding_words.title(first.finding) if first.finding else first.text
        lines += labelled([(first.label, report.fault.reason if report.fault else text)])
    return _text(lines)


@as_text.register
def _(finding: Finding) -> str:
    picture = words.board_rows(finding.board, finding.rules.columns)
    return _text([finding_words.title(finding), *beside(picture, finding_words.story(finding))])


@as_text.register
def _(comparison: Comparison) -> str:
    return _text(hanging(f"{words.STATUS[comparison.status]}  ", comparison.verdict))


@as_text.register
def _(match: Match) -> str:
    return _text([line for line in blocks.match_lines(match) if line])


@as_text.register
def _(game: GameView) -> str:
    return f"<bidcheck game of {count(game.boards, 'board')}: {words.rules_line(game.rules)}>"


@as_text.register
def _(state: StateView) -> str:
    picture = words.board_rows(state.position.board, state.rules.columns)
    return _text(beside(picture, finding_words.story_of_a_state(state)))


@as_html.register
def _(record: Drawn) -> str:
    from .html import fill  # jinja2 is slow to import

    return fill("notebook/frame.html", record=record, drawing=_DRAWINGS[type(record)])
