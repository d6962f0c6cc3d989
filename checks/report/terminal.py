"""The summary of a run, for a terminal or a log. The verdict is both its first and last line."""

from copy import deepcopy

import click

from ...solvers.rules import Rules, Seat
from ..model.comparison import Comparison
from ..model.match import Match
from ..model.record import CrossCheck, Failure, Finding, Report, Status, Witness
from ..model.referee import positions
from ..model.terms import one_of_each
from . import (
    details,
    failure_words,
    finding_words,
    game_words,
    match_words,
    overview,
    strength_words,
    words,
)
from .glossary import Glossary
from .layout import beside, command, fold, hanging, labelled, quoted_output, table

LINES_BEFORE_A_FINDING = 10  # unless a start is named
LINES_BESIDE_A_REAL_GAME = 4  # on strength
FINDINGS_SHOWN, DISAGREEMENTS_SHOWN, CELLS_SHOWN = 3, 3, 10
_COLOURS = {"pass": "green", "incomplete": "yellow", "solvers_disagree": "magenta"}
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
    return _spaced(parts)


def _spaced(parts: list[list[str]]) -> list[str]:
    return [line for part in parts if part for line in ["", *part]][1:]


def _head(report: Report, glossary: Glossary) -> tuple[list[str], list[details.Line]]:
    """The three answers, and any sentences on strength for which there is no room here."""
    fix_first, strength = overview.fix_first(report), overview.strength(report)
    last = labelled([(fix_first.label, fix_first.text)]) if fix_first else []
    room = LINES_BEFORE_A_FINDING - 1 - len(last)
    verdict = glossary.with_meanings(report.verdict)
    lines = _verdict_lines(words.badge(report), report.status, verdict)
    if len(lines) > room:
        lines[room - 1 :] = hanging(" " * (len(words.badge(report)) + 2), _CUT_SHORT)
    real_games = overview.real_games(report)
    for at, sentence in enumerate(real_games):
        lines += labelled([("" if at else "Real game", glossary.with_meanings(sentence))])
    room = LINES_BESIDE_A_REAL_GAME if real_games else room - len(lines)

    def strength_lines(sentences: int, glossary: Glossary) -> list[str]:
        text = glossary.with_meanings(" ".join(strength[:sentences]))
        return labelled([("Strength", text)] * bool(text))

    counts = range(len(strength) + 1)
    fitting = max(n for n in counts if len(strength_lines(n, deepcopy(glossary))) <= room)
    rest = [("Strength", " ".join(strength[fitting:]))] * (fitting < len(strength))
    return lines + strength_lines(fitting, glossary) + last, rest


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
        parts.append(fold(left_out + " --html FILE shows more findings." * has_more))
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
    if change := strength_words.what_changed(comparison):
        picture = words.board_rows(change.board, rules.columns)
        parts += [_bold(fold(change.title)), beside(picture, change.story)]
    if changed := comparison.costliest:
        parts.append(witness_lines(changed.seat, changed.game, rules, "changed"))
    facts = labelled([("Old", old), ("New", new), ("Rules", words.rules(rules))])
    return _spaced([*parts, facts, verdict])


def match_lines(match: Match) -> list[str]:
    notes = [line for note in match_words.notes(match) for line in fold(note)]
    rates = table(match_words.rows(match), "<>>>")
    return _spaced([labelled([("Match", match_words.title(match))]), rates, notes])


def scores_lines(scores: strength_words.ScoreTable, glossary: Glossary) -> list[str]:
    align = "<" + ">" * (len(scores.rows[0]) - 1)
    rows = table(scores.rows, align, indent=4)
    return _spaced(
        [fold(glossary.with_meanings(scores.heading)), rows, fold(" ".join(scores.notes))]
    )


def _verdict_lines(badge: str, status: Status, verdict: str) -> list[str]:
    first, *rest = hanging(f"{badge}  ", verdict)
    coloured = click.style(badge, fg=_COLOURS.get(status, "red"), bold=True)
    return [coloured + first.removeprefix(badge), *rest]


def _bold(lines: list[str]) -> list[str]:
    return [click.style(line, bold=True) for line in lines]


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
    finding: Finding, number: str = "", glossary: Glossary | None = None, *, counted: bool = True
) -> list[str]:
    """A finding that is not `counted` was met by itself, so nothing is known of others like it."""
    story, picture = finding_words.story(finding), _picture(finding.board, finding.rules)
    about = f"{finding_words.about(finding)} [{finding.kind}]"
    return [
        *_bold(hanging(number, finding_words.title(finding))),
        *(hanging(" " * len(number), about) if counted else []),
        "",
        *beside(picture, list(map((glossary or Glossary()).with_meanings, story))),
        *(["", *quoted_output(finding.error)] if finding.error else []),
    ]


def _picture(board: str, rules: Rules) -> list[str]:
    return words.board_rows(board, rules.columns)


def witness_lines(seat: Seat, witness: Witness, rules: Rules, called: str = "mistake") -> list[str]:
    game = positions(rules, witness)

    def row(at: int, bids: dict[Seat, object], what: str, board: str) -> list[str]:
        mark = game_words.mark(witness, at, called)
        numbers = (game[at].x_coins, game[at].o_coins, bids.get("X", ""), bids.get("O", ""))
        return [mark and f"{mark} >", *map(str, numbers), what, board]

    rows = [["", "X has", "O has", "X bids", "O bids", "", ""]]
    for at, auction in enumerate(witness.auctions):
        tie = " (tie)" if auction.x_bid == auction.o_bid else ""
        placed = f"{auction.winner} takes {auction.square}{tie}" if auction.winner else "bid again"
        board = game[at + 1].board + " *" * (at in witness.giveaways)
        rows.append(row(at, {"X": auction.x_bid, "O": auction.o_bid}, placed, board))
    if witness.forfeit:
        bid = words.as_said(witness.illegal[0]) if witness.illegal else ""
        short_bid = bid if len(bid) <= len("X bids") and bid.isascii() else "?"
        rows.append(row(len(witness.auctions), {seat: short_bid}, f"{seat} forfeits", ""))
    return [
        *hanging("    ", f"{game_words.beginning(witness)}:"),
        *table(rows, ">>>>><<", indent=4),
        *hanging("    ", game_words.ending(seat, witness)),
        *(hanging("    * ", game_words.giveaway(seat)) if witness.giveaways else []),
    ]


def cell_lines(report: Report, most: int) -> list[str]:
    """The wrong cells of a table, if the findings do not show them all."""
    cells = report.engine.wrong_cells if report.engine else []
    cells = [cell for cell in cells if cell.baseline != "known"]
    if len(cells) <= len(finding_words.shown(report)):
        return []
    lines = ["The wrong cells:"]
    for cell in cells[:most]:
        said = f"{words.as_said(cell.claimed)} should be {cell.due or 'empty'}"
        lines += hanging("    ", f"{cell.place}, {cell.column} of {cell.board}: {said}")
    more = f"    and {len(cells) - most:,} more. --html FILE and --json FILE list them all."
    return lines + [more] * (len(cells) > most)


def failure_lines(failure: Failure, rules: Rules, number: str = "") -> list[str]:
    parts = [_bold(hanging(number, failure.reason))]
    if asked := failure.asked:
        parts.append(beside(_picture(asked.board, rules), failure_words.story(asked)))
    if failure.request and not (asked and asked.alone):
        parts.append([failure_words.REQUEST, *quoted_output(failure.request)])
    if failure.stderr:
        parts.append([failure_words.OUTPUT, *quoted_output(failure.stderr)])
    return _spaced(parts)
