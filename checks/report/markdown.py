"""The report as Markdown. Its parts are bounded, so it stays far below a step summary's 1 MiB."""

import html
import re

import click

from ...solvers.rules import Seat
from ..model.finding import Finding, Witness
from ..model.record import Report
from ..model.text import visible
from . import blocks, details, finding_words, overview, strength_words, words
from .glossary import Glossary
from .layout import command_line

CELLS_SHOWN = 100


def text(plain: str) -> str:
    """Nothing in it is markup, a link or a mention."""
    marked = re.sub(r"[\\`*_\[\]|#~$@!]|:(?=\S)|(?<=www)\.", r"\\\g<0>", visible(plain))
    return html.escape(marked, quote=False).replace("\n", " ")


def block(lines: list[str], language: str = "text") -> str:
    content = click.unstyle("\n".join(lines))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", content))])
    return f"{fence}{language}\n{content}\n{fence}"


def _scores(scores: strength_words.ScoreTable) -> list[str]:
    head, *rows = scores.rows
    lines = [head, [":--", *["--:"] * (len(head) - 1)], *rows]
    grid = "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
    return [text(scores.heading), grid, text(" ".join(scores.notes))]


def _game(report: Report, seat: Seat, witness: Witness) -> str:
    lines = blocks.witness_lines(seat, witness, report.rules)
    return block([line.removeprefix("    ") for line in lines])


def _command(words: list[str]) -> str:
    return block([command_line(words)], "sh") if words else ""


def _finding(report: Report, finding: Finding, glossary: Glossary) -> list[str]:
    story = map(glossary.with_meanings, finding_words.story(finding))
    return [
        f"### {overview.number(report, finding)}. {text(finding_words.title(finding))}",
        text(f"{finding_words.about(finding)} [{finding.kind}]"),
        block(words.board_rows(finding.board, report.rules.columns)),
        "\n".join(f"- {text(sentence)}" for sentence in story),
        block([finding.error]) if finding.error else "",
        _game(report, finding.seat, finding.witness) if finding.witness else "",
        _command(finding.replay),
    ]


def render(report: Report) -> str:
    glossary, shown = Glossary(), finding_words.shown(report)

    def fact(label: str, plain: str) -> str:
        return plain and f"**{label}:** {text(glossary.with_meanings(plain))}"

    parts = [
        f"## bidcheck: {words.badge(report)}",
        fact("Verdict", report.verdict),
        *(fact("Real game", sentence) for sentence in overview.real_games(report)),
        fact("Strength", " ".join(overview.strength(report))),
        *(_scores(scores) if (scores := strength_words.of_report(report)) else []),
        fact(first.label, first.text) if (first := overview.fix_first(report)) else "",
        *(fact("Pattern", pattern) for pattern in details.patterns(report)),
    ]
    if report.cross_check.examples:
        lines = blocks.disagreement_lines(report.cross_check, report.rules)
        crashed = report.cross_check.crashes
        heading = "What went wrong" if crashed else "Disagreements, deepest first"
        parts += [f"### {heading}", block(lines[1:])]
    if crash := overview.crash(report):
        lines = blocks.failure_lines(crash, report.rules)
        parts += ["### 1. Why it stopped", block(lines), _command(crash.replay)]
    for finding in shown:
        parts += _finding(report, finding, glossary)
    parts.append(finding_words.not_shown(report, shown))
    if cells := blocks.cell_lines(report, CELLS_SHOWN):
        parts.append(block(cells))
    for start in report.engine.starts if report.engine else ():
        parts += [f"### The real game as {start.seat}", _game(report, start.seat, start.game)]
    facts = "\n".join(f"- {fact(*line)}" for line in details.all_of(report))
    parts += ["### How it was checked", facts]
    return "\n\n".join(filter(None, parts)) + "\n\n"  # so that another can be appended
