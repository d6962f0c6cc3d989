"""The summary of a run, for a terminal or a log. The verdict is both its first and last line."""

from copy import deepcopy

import click

from ..model.comparison import Comparison
from ..model.finding import Finding
from ..model.record import Report, Status
from ..model.terms import one_of_each
from . import (
    change_words,
    details,
    finding_words,
    overview,
    strength_words,
    words,
)
from .blocks import (
    bold,
    cell_lines,
    disagreement_lines,
    failure_lines,
    finding_lines,
    scores_lines,
    spaced,
    witness_lines,
)
from .glossary import Glossary
from .layout import beside, command, fold, hanging, labelled

LINES_BEFORE_A_FINDING = 10  # unless a start is named
LINES_BESIDE_A_REAL_GAME = 4  # on strength
FINDINGS_SHOWN, CELLS_SHOWN = 3, 10
_COLOURS = {"pass": "green", "incomplete": "yellow", "solvers_disagree": "magenta"}
_MORE_ON_THE_PAGE = " --html FILE shows more findings, under the same numbers."
_CUT_SHORT = "(The verdict goes on at the end.)"


def summary(report: Report) -> list[str]:
    glossary, badge = Glossary(), words.badge(report)
    head, rest = _head(report, glossary) if report.plan.engine or report.fault else ([], [])
    parts = [
        head,
        disagreement_lines(report.cross_check, report.rules)[1:],
        *_findings(report, glossary),
        *_unseen_real_games(report),
        scores_lines(scores, glossary) if (scores := strength_words.of_report(report)) else [],
        labelled(
            (label, glossary.with_meanings(text)) for label, text in rest + details.all_of(report)
        ),
        _verdict_lines(badge, report.status, report.verdict),
    ]
    return spaced(parts)


def _head(report: Report, glossary: Glossary) -> tuple[list[str], list[details.Line]]:
    """The three answers, and any sentences on strength for which there is no room here."""
    first = overview.fix_first(report)
    fix_first = labelled([(first.label, first.text)]) if first else []
    room = LINES_BEFORE_A_FINDING - len(fix_first) - 1  # a blank line follows
    verdict = _verdict_within(room, report, glossary)
    real_games = labelled(
        ("" if at else "Real game", glossary.with_meanings(sentence))
        for at, sentence in enumerate(overview.real_games(report))
    )
    room = LINES_BESIDE_A_REAL_GAME if real_games else room - len(verdict)
    sentences = overview.strength(report)
    fitting = _how_many_fit(room, sentences, glossary)
    strength = _strength_lines(sentences[:fitting], glossary)
    more = [("More", " ".join(sentences[fitting:]))] if sentences[fitting:] else []
    return verdict + real_games + strength + fix_first, more


def _verdict_within(room: int, report: Report, glossary: Glossary) -> list[str]:
    badge = words.badge(report)
    lines = _verdict_lines(badge, report.status, glossary.with_meanings(report.verdict))
    if len(lines) > room:
        lines[room - 1 :] = hanging(" " * len(f"{badge}  "), _CUT_SHORT)
    return lines


def _strength_lines(sentences: list[str], glossary: Glossary) -> list[str]:
    text = " ".join(map(glossary.with_meanings, sentences))
    return labelled([("Strength", text)]) if text else []


def _how_many_fit(room: int, sentences: list[str], glossary: Glossary) -> int:
    """Each try has its own copy of the glossary, which explains a term only once."""
    counts = range(len(sentences) + 1)
    return max(n for n in counts if len(_strength_lines(sentences[:n], deepcopy(glossary))) <= room)


def _in_full(report: Report) -> list[Finding]:
    findings = finding_words.shown(report)
    return one_of_each(findings, lambda finding: finding.kind, findings, FINDINGS_SHOWN)


def _findings(report: Report, glossary: Glossary) -> list[list[str]]:
    """Only the first comes with its game."""
    parts, in_full = list[list[str]](), _in_full(report)
    if crash := overview.crash(report):
        parts += [failure_lines(crash, report.rules, "1. "), command(crash.replay)]
    for finding in in_full:
        parts.append(finding_lines(finding, f"{overview.number(report, finding)}. ", glossary))
        if finding.witness and finding is in_full[0]:
            parts.append(witness_lines(finding.seat, finding.witness, report.rules))
        parts.append(command(finding.replay))
    parts.append(labelled(("Pattern", text) for text in details.patterns(report)))
    if left_out := finding_words.not_shown(report, in_full):
        has_more = len(finding_words.shown(report)) > len(in_full)
        parts.append(fold(left_out + _MORE_ON_THE_PAGE * has_more))
    return [*parts, cell_lines(report, CELLS_SHOWN)]


def _unseen_real_games(report: Report) -> list[list[str]]:
    seen = [finding.witness for finding in _in_full(report)[:1]]
    starts = [one for one in report.engine.starts if one.game not in seen] if report.engine else []
    return [
        [f"The real game as {one.seat}", *witness_lines(one.seat, one.game, report.rules)]
        for one in starts
    ]


def comparison_summary(comparison: Comparison) -> list[str]:
    rules, (old, new) = comparison.rules, comparison.players
    status = comparison.status
    verdict = _verdict_lines(words.STATUS[status], status, comparison.verdict)
    parts = [verdict, scores_lines(strength_words.of_comparison(comparison), Glossary())]
    if change := change_words.what_changed(comparison):
        picture = words.board_rows(change.board, rules.columns)
        parts += [bold(fold(change.title)), beside(picture, change.story)]
    if changed := comparison.costliest:
        parts.append(witness_lines(changed.seat, changed.game, rules, "changed"))
    facts = labelled([("Old", old), ("New", new), ("Rules", words.rules_line(rules))])
    return spaced([*parts, facts, verdict])


def _verdict_lines(badge: str, status: Status, verdict: str) -> list[str]:
    first, *rest = hanging(f"{badge}  ", verdict)
    coloured = click.style(badge, fg=_COLOURS.get(status, "red"), bold=True)
    return [coloured + first.removeprefix(badge), *rest]
