"""One fault as a finding: what the engine said, what was due, and how to ask again."""

import numpy as np

from ...solvers.brute.table import WIN
from ...solvers.rules import Seat
from ..cross.answers import Answers
from ..engines.values import UNASKED, shown
from ..judge.causes import CAUSES, Grade
from ..judge.grading import grade
from ..judge.safe_bids import safe_bids
from ..report.record import RESULTS, Finding, Op, Question
from ..runs import spell
from ..states import holder
from .recorded import Answer, Spot


def describe(answers: Answers, op: Op, seat: Seat, spot: Spot, answer: Answer) -> Finding | None:
    """None if the answer is right. Its count, witness and error text are the caller's to add."""
    truth, purses = answers.truth, answers.truth.purses
    board, state = spot
    sheet = answer.sheet.one_row(op, answer.row)
    marks = grade(answers, seat, np.array([board]), [sheet])[op]
    if not marks.causes[0, state]:
        return None

    cause = CAUSES[int(marks.causes[0, state]) - 1]
    name, mine, theirs = truth.tree.names[board], int(purses.mine[state]), int(purses.theirs[state])
    token = holder(truth, seat, state)
    same_request = sheet.codes(op)[0] != UNASKED
    parts = [seat, name.replace(".", "_")]
    if op != "price":
        same_request &= purses.holds == purses.holds[state]
        parts += [str(mine), str(theirs), *([token] if token else [])]
    finding = Finding(
        id="-".join(parts if op == "play" else [*parts, op]),
        kind=cause.kind,
        cause=cause.name,
        count=1,
        board=name,
        seat=seat,
        mine=mine,
        theirs=theirs,
        token=token,
        guarantee=RESULTS[int(truth.guarantees(seat)[board][state])],
        question=Question(op, sheet.round, spell(same_request)),
    )
    answered = cause.kind != "error"
    if op == "play":
        finding.safe = safe_bids(truth, seat, board, state)
        finding.secures = RESULTS[WIN - min(int(marks.grades[0, state]), Grade.SECURES_LOSS)]
        if answered:
            finding.bid = shown(sheet.said(op, "bids", 0, state))
            finding.square = shown(sheet.said(op, "squares", 0, state))
            if truth.rules.ties == "advantage" and token == seat:
                finding.spend = bool(sheet.decisions.spends[0, state])
    else:
        finding.due = str(answers.true_prices[seat][board]) if op == "price" else finding.guarantee
        if answered:
            finding.claimed = shown(
                sheet.said(op, "price" if op == "price" else "outcomes", 0, state)
            )
    return finding
