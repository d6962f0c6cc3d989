"""The summary of a run, for a terminal or a log."""

import click

from ...solvers.rules import Rules, Seat
from ..model.comparison import Comparison
from ..model.record import CrossCheck, Failure, Finding, Report, Status, Witness
from ..model.referee import positions
from ..model.terms import one_of_each
from . import finding_words as told
from . import game_words, mix_words, strength_words, words
from .layout import beside, command, fold, hanging, labelled, quoted_output, table

FINDINGS_SHOWN = 3
DISAGREEMENTS_SHOWN = 3
_COLOURS = {"pass": "green", "incomplete": "yellow", "solvers_disagree": "magenta"}


def summary(report: Report) -> list[str]:
    lines = labelled(mix_words.chance(report)) + real_game_lines(report)
    lines += labelled(words.facts(report) + words.notes(report))
    lines += disagreement_lines(report.cross_check, report.rules)
    findings = told.shown(report)
    in_full = one_of_each(findings, lambda finding: finding.kind, findings, FINDINGS_SHOWN)
    if why := told.why_first(report, in_full):
        lines += labelled([("Order", why)])
    shown_above = [start.game for start in report.engine.starts] if report.engine else []
    for finding in in_full:
        number = f"{report.findings.index(finding) + 1}. "
        lines += ["", *finding_lines(finding, report.rules, number)]
        if finding.witness and finding is in_full[0] and finding.witness not in shown_above:
            lines += ["", *witness_lines(finding.seat, finding.witness, report.rules)]
        lines += ["", *command(finding.replay)]
    if left_out := told.not_shown(report, in_full):
        more = " --html FILE shows more findings." * (len(findings) > len(in_full))
        lines += ["", *fold(left_out + more)]
    if scores := strength_words.of_report(report):
        lines += ["", *scores_lines(scores)]
    if report.fault:
        lines += ["", *failure_lines(report.fault)]
    return [*lines, "", *_verdict_lines(words.badge(report), report.status, report.verdict)]


def comparison_summary(comparison: Comparison) -> list[str]:
    rules, (old, new) = comparison.rules, comparison.players
    lines = labelled([("Rules", words.rules(rules)), ("Old", old), ("New", new)])
    lines += ["", *scores_lines(strength_words.of_comparison(comparison))]
    if changed := comparison.costliest:
        story = strength_words.story(changed, comparison)
        lines += [
            "",
            *(click.style(line, bold=True) for line in fold(strength_words.title(comparison))),
        ]
        lines += ["", *beside(words.board_rows(changed.board, rules.columns), story)]
        lines += ["", *witness_lines(changed.seat, changed.game, rules, "changed")]
    if mix := comparison.changed_mix:
        picture = words.board_rows(mix.board, rules.columns)
        lines += ["", click.style("A changed decision after which it scores less", bold=True)]
        lines += ["", *beside(picture, strength_words.story_of_a_mix(mix, comparison))]
    status: Status = "fail" if comparison.weaker else "pass"
    return [*lines, "", *_verdict_lines(words.STATUS[status], status, comparison.verdict)]


def scores_lines(scores: strength_words.ScoreTable) -> list[str]:
    align = "<" + ">" * (len(scores.rows[0]) - 1)
    return [
        *labelled([("Strength", scores.heading)]),
        *("", *table(scores.rows, align, indent=4), ""),
        *fold(" ".join(scores.notes)),
    ]


def _verdict_lines(badge: str, status: Status, verdict: str) -> list[str]:
    first, *rest = hanging(f"{badge}  ", verdict)
    coloured = click.style(badge, fg=_COLOURS.get(status, "red"), bold=True)
    return [coloured + first.removeprefix(badge), *rest]


def real_game_lines(report: Report) -> list[str]:
    lines: list[str] = []
    for start in report.engine.starts if report.engine else ():
        assert report.engine is not None
        lines += labelled([("Real game", game_words.real_start(start, report.engine))])
        lines += ["", *witness_lines(start.seat, start.game, report.rules), ""]
    return lines


def disagreement_lines(cross: CrossCheck, rules: Rules, first: str = "") -> list[str]:
    lines: list[str] = []
    # The deepest of each check, from the one named first or else from the deepest of all.
    examples = sorted(cross.examples, key=lambda example: example.check != first)
    for example in one_of_each(examples, lambda example: example.check)[:DISAGREEMENTS_SHOWN]:
        said = [f"{name}: {answer}" for name, answer in example.answers.items()]
        lines += ["", *fold(words.disagreement(example))]
        lines += beside(words.board_rows(example.board, rules.columns), said)
    return lines


def finding_lines(
    finding: Finding, rules: Rules, number: str = "", *, with_tags: bool = True
) -> list[str]:
    heading = hanging(number, told.title(finding))
    return [
        *(click.style(line, bold=True) for line in heading),
        *(hanging(" " * len(number), f"({', '.join(told.tags(finding))})") if with_tags else []),
        "",
        *beside(words.board_rows(finding.board, rules.columns), told.story(finding)),
        *(["", *quoted_output(finding.error)] if finding.error else []),
    ]


def witness_lines(seat: Seat, witness: Witness, rules: Rules, called: str = "fault") -> list[str]:
    game = positions(rules, witness)
    rows = [["", "X has", "O has", "X bids", "O bids", "", ""]]
    for at, auction in enumerate(witness.auctions):
        before, after, mark = game[at], game[at + 1], game_words.mark(witness, at, called)
        numbers = (before.x_coins, before.o_coins, auction.x_bid, auction.o_bid)
        tie = " (tie)" if auction.x_bid == auction.o_bid else ""
        placed = f"{auction.winner} takes {auction.square}{tie}" if auction.winner else "bid again"
        rows.append([mark and f"{mark} >", *map(str, numbers), placed, after.board])
    return [
        *hanging("    ", f"{game_words.beginning(witness)}:"),
        *(table(rows, ">>>>><<", indent=4) if witness.auctions else []),
        *hanging("    ", game_words.ending(seat, witness)),
    ]


def failure_lines(failure: Failure) -> list[str]:
    request, stderr = failure.request, failure.stderr
    return [
        *fold(failure.reason),
        *(["The request at fault:", *quoted_output(request)] if request else []),
        *(["The end of its standard error:", *quoted_output(stderr)] if stderr else []),
    ]
