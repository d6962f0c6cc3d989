"""The report as Markdown. Its parts are bounded, so it stays far below a step summary's 1 MiB."""

import html
import re

from ..model.record import Report
from ..model.text import visible
from . import finding_words as told
from . import mix_words, strength_words, terminal, words
from .layout import command_line


def text(plain: str) -> str:
    """Nothing in it is markup, a link or a mention."""
    marked = re.sub(r"[\\`*_\[\]|#~$@!]|:(?=\S)|(?<=www)\.", r"\\\g<0>", visible(plain))
    return html.escape(marked, quote=False).replace("\n", " ")


def block(lines: list[str], language: str = "text") -> str:
    content = "\n".join(lines)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", content))])
    return f"{fence}{language}\n{content}\n{fence}"


def _scores(scores: strength_words.ScoreTable) -> list[str]:
    head, *rows = scores.rows
    lines = [head, [":--", *["--:"] * (len(head) - 1)], *rows]
    grid = "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
    return [f"**Strength:** {text(scores.heading)}", grid, text(" ".join(scores.notes))]


def render(report: Report) -> str:
    facts = words.facts(report) + words.notes(report)
    parts = [
        f"## bidcheck: {words.badge(report)}",
        f"**Verdict:** {text(report.verdict)}",
        *(f"**{label}:** {text(fact)}" for label, fact in mix_words.chance(report)),
        *(_scores(scores) if (scores := strength_words.of_report(report)) else []),
        *([block(real[:-1])] if (real := terminal.real_game_lines(report)) else []),
        "\n".join(f"- **{label}:** {text(fact)}" for label, fact in facts),
    ]
    if report.fault:
        parts += ["### Why it stopped", block(terminal.failure_lines(report.fault))]
    if report.cross_check.examples:
        lines = terminal.disagreement_lines(report.cross_check, report.rules)
        heading = (
            "What went wrong" if report.cross_check.crashes else "Disagreements, deepest first"
        )
        parts += [f"### {heading}", block(lines[1:])]
    shown = told.shown(report)
    parts.append(text(told.why_first(report, shown)))
    for finding in shown:
        parts += [
            f"### {report.findings.index(finding) + 1}. {text(told.title(finding))}",
            text(", ".join(told.tags(finding))),
            block(words.board_rows(finding.board, report.rules.columns)),
            "\n".join(f"- {text(sentence)}" for sentence in told.story(finding)),
        ]
        if finding.error:
            parts.append(block([finding.error]))
        if finding.witness:
            lines = terminal.witness_lines(finding.seat, finding.witness, report.rules)
            parts.append(block([line.removeprefix("    ") for line in lines]))
        parts.append(block([command_line(finding.replay)], "sh"))
    parts.append(told.not_shown(report, shown))
    return "\n\n".join(filter(None, parts)) + "\n\n"  # so that another can be appended
