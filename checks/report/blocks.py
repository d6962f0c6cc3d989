"""The parts of a report as lines of text, for the terminal, Markdown and JUnit."""

import click

from ...solvers.rules import Rules, Seat
from ..model.cross_check import CrossCheck
from ..model.failure import Failure
from ..model.finding import Finding, Witness
from ..model.match import Match
from ..model.record import Report
from ..model.referee import positions
from ..model.terms import one_of_each
from . import (
    failure_words,
    finding_words,
    game_words,
    match_words,
    strength_words,
    words,
)
from .glossary import Glossary
from .layout import beside, fold, hanging, labelled, quoted_output, table

DISAGREEMENTS_SHOWN = 3


def spaced(parts: list[list[str]]) -> list[str]:
    return [line for part in parts if part for line in ["", *part]][1:]


def match_lines(match: Match) -> list[str]:
    notes = [line for note in match_words.notes(match) for line in fold(note)]
    rates = table(match_words.rows(match), "<>>>")
    return spaced([labelled([("Match", match_words.title(match))]), rates, notes])


def scores_lines(scores: strength_words.ScoreTable, glossary: Glossary) -> list[str]:
    align = "<" + ">" * (len(scores.rows[0]) - 1)
    rows = table(scores.rows, align, indent=4)
    return spaced(
        [fold(glossary.with_meanings(scores.heading)), rows, fold(" ".join(scores.notes))]
    )


def bold(lines: list[str]) -> list[str]:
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
        *bold(hanging(number, finding_words.title(finding))),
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
    parts = [bold(hanging(number, failure.reason))]
    if asked := failure.asked:
        parts.append(beside(_picture(asked.board, rules), failure_words.story(asked)))
    if failure.request and not (asked and asked.alone):
        parts.append([failure_words.REQUEST, *quoted_output(failure.request)])
    if failure.stderr:
        parts.append([failure_words.OUTPUT, *quoted_output(failure.stderr)])
    return spaced(parts)
