"""The summary of a run, for a terminal or a log."""

import click

from ...solvers.rules import Rules
from ..model.record import Failure, Finding, Report, Witness
from ..model.referee import positions
from ..model.text import count
from . import finding_words as told
from . import words
from .layout import beside, command, fold, hanging, labelled, quoted_output, table

FINDINGS_SHOWN = 3
DISAGREEMENTS_SHOWN = 3
_COLOURS = {
    "pass": "green",
    "fail": "red",
    "refused": "red",
    "incomplete": "yellow",
    "solvers_disagree": "magenta",
}


def summary(report: Report, path: str) -> list[str]:
    lines = labelled(words.facts(report) + words.notes(report))
    lines += disagreement_lines(report)
    findings = told.shown(report)
    in_full = _one_of_each_kind(findings)
    for number, finding in enumerate(in_full, 1):
        lines += ["", *finding_lines(finding, report.rules, f"{number}. ")]
        if finding.witness and number == 1:
            lines += ["", *witness_lines(finding, finding.witness, report.rules)]
        lines += ["", *command(told.replay_words(finding, path))]
    if more := len(findings) - len(in_full):
        lines += [
            "",
            *fold(f"{count(more, 'more finding')}: see {path}, or add --html FILE."),
        ]
    if report.fault:
        lines += ["", *fault_lines(report.fault)]
    status = words.STATUS[report.status]
    first, *rest = hanging(f"{status}  ", report.verdict)
    badge = click.style(status, fg=_COLOURS[report.status], bold=True)
    return [*lines, "", badge + first.removeprefix(status), *rest]


def _one_of_each_kind(findings: list[Finding]) -> list[Finding]:
    """And the next in rank, if that makes too few."""
    firsts = list({finding.kind: finding for finding in reversed(findings)}.values())
    others = [finding for finding in findings if finding not in firsts]
    chosen = firsts + others[: max(FINDINGS_SHOWN - len(firsts), 0)]
    return [finding for finding in findings if finding in chosen]


def disagreement_lines(report: Report, first: str = "") -> list[str]:
    lines: list[str] = []
    # The deepest of each check, from the one named first or else from the deepest of all.
    examples = sorted(report.cross_check.examples, key=lambda example: example.check != first)
    seen: set[str] = set()
    for example in examples:
        if example.check not in seen and len(seen) < DISAGREEMENTS_SHOWN:
            seen.add(example.check)
            said = [f"{name}: {answer}" for name, answer in example.answers.items()]
            lines += ["", *fold(words.disagreement(example))]
            lines += beside(words.board_rows(example.board, report.rules.columns), said)
    return lines


def finding_lines(finding: Finding, rules: Rules, number: str = "") -> list[str]:
    heading = hanging(number, told.title(finding))
    return [
        *(click.style(line, bold=True) for line in heading),
        *hanging(" " * len(number), f"({', '.join(told.tags(finding))})"),
        "",
        *beside(words.board_rows(finding.board, rules.columns), told.story(finding)),
        *(["", *quoted_output(finding.error)] if finding.error else []),
    ]


def witness_lines(finding: Finding, witness: Witness, rules: Rules) -> list[str]:
    game = positions(rules, witness)
    rows = [["", "X has", "O has", "X bids", "O bids", "", ""]]
    for at, auction in enumerate(witness.auctions):
        before, after = game[at], game[at + 1]
        numbers = (before.x_coins, before.o_coins, auction.x_bid, auction.o_bid)
        mark = "fault >" if at == witness.at else ""
        tie = " (tie)" * (auction.x_bid == auction.o_bid)
        rows.append(
            [mark, *map(str, numbers), f"{auction.winner} takes {auction.square}{tie}", after.board]
        )
    return [
        *hanging("    ", f"{told.witness_start(witness)}:"),
        *(table(rows, "<>>>><<", indent=4) if witness.auctions else []),
        *hanging("    ", told.witness_end(finding, witness)),
    ]


def fault_lines(fault: Failure) -> list[str]:
    return [
        *fold(fault.reason),
        *(["The request at fault:", *quoted_output(fault.request)] if fault.request else []),
        *(["The end of its standard error:", *quoted_output(fault.stderr)] if fault.stderr else []),
    ]
