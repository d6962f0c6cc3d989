"""Judges sheets of answers against the truth."""

from typing import NamedTuple

import numpy as np

from ...solvers.brute.table import DRAW, WIN, Array
from ...solvers.rules import Seat
from ..cross.answers import Answers
from ..engines.values import NOT_A_VALUE, RAISED, UNASKED
from ..report.record import Op
from ..settings.model import Kind
from ..survey.sheet import Decisions, Sheet
from .branches import Branches, pick
from .causes import Grade, code_of
from .prices import is_price
from .safety import FORFEIT, Secured, secured


class Marks(NamedTuple):
    """The verdicts on one kind of question, shaped like the sheet."""

    asked: Array
    grades: Array
    causes: Array
    open_to_ties: Array  # safe or not, depending on the unknown tie rule


def grade(answers: Answers, seat: Seat, boards: Array, sheets: list[Sheet]) -> dict[Op, Marks]:
    """Each state counts once, with the worst of its answers."""
    graders = {"play": _grade_play, "outcome": _grade_outcomes, "price": _grade_prices}
    worst: dict[Op, Marks] = {}
    for sheet in sheets:
        for op in sheet.ops:
            marks = graders[op](answers, seat, boards, sheet)
            worst[op] = _worse(worst[op], marks) if op in worst else marks
    return worst


def _worse(earlier: Marks, later: Marks) -> Marks:
    grades = np.maximum(earlier.grades, later.grades)
    return Marks(
        earlier.asked | later.asked,
        grades,
        np.where(later.grades > earlier.grades, later.causes, earlier.causes),
        (earlier.open_to_ties | later.open_to_ties) & (grades == 0),
    )


def _grade_play(answers: Answers, seat: Seat, boards: Array, sheet: Sheet) -> Marks:
    truth, decisions = answers.truth, sheet.decisions
    asked = decisions.bids != UNASKED
    ways = Branches(truth, seat, boards, decisions)
    kept = secured(ways, truth.with_luck(seat))
    least, guarantees = kept.least, truth.guarantees(seat)[boards]
    faulty = asked & (least < guarantees)

    open_to_ties = np.zeros_like(asked)
    if truth.rules.ties == "unknown":
        at_worst = secured(ways, truth.guarantees(seat), lucky=False).least
        open_to_ties = asked & ~faulty & (at_worst < truth.with_luck(seat)[boards])
    grades = causes = np.zeros(asked.shape, np.uint8)
    if faulty.any():
        forfeits = faulty & (least == FORFEIT)
        unsafe = faulty & ~forfeits
        grades = unsafe * (WIN - least).view(np.uint8) + forfeits * np.uint8(Grade.FORFEIT)
        causes = unsafe * _why_unsafe(ways, kept, guarantees)
        if forfeits.any():
            causes += forfeits * _why_forfeited(ways, decisions)
    return Marks(asked, grades, causes, open_to_ties)


def _why_unsafe(ways: Branches, kept: Secured, guarantees: Array) -> Array:
    truth = ways.truth
    best_square = truth.with_luck(ways.seat)[truth.tree.moves(ways.seat, ways.boards)].max(axis=1)
    after_paying = pick(best_square, ways.paid)
    too_low = kept.if_lost < guarantees
    too_high = ~too_low & (after_paying < guarantees)
    by_cause = {
        "bid_too_low": too_low,
        "bid_too_high": too_high,
        "wrong_square": ~too_low & ~too_high,
    }
    codes = np.zeros(guarantees.shape, np.uint8)
    kinds: dict[Kind, int] = {"win_lost": WIN, "draw_lost": DRAW}
    for kind, guarantee in kinds.items():
        at_stake = guarantees == guarantee
        for name, mask in by_cause.items():
            codes += (at_stake & mask) * np.uint8(code_of(kind, name))
    return codes


def _why_forfeited(ways: Branches, decisions: Decisions) -> Array:
    bids, purses = decisions.bids, ways.truth.purses
    in_order = {
        code_of("error", "play_raised"): bids == RAISED,
        code_of("illegal", "bid_not_whole"): bids == NOT_A_VALUE,
        code_of("illegal", "bid_above_purse"): bids > purses.mine,
        code_of("illegal", "bid_below_minimum"): bids < purses.my_floor,
        code_of("illegal", "spend_not_boolean"): ~ways.legal,
    }
    otherwise = np.uint8(code_of("illegal", "square_not_free"))
    return np.select(list(in_order.values()), list(map(np.uint8, in_order)), otherwise)


def _grade_outcomes(answers: Answers, seat: Seat, boards: Array, sheet: Sheet) -> Marks:
    claims, truth = sheet.codes("outcome"), answers.truth
    right = (truth.guarantees(seat)[boards] <= claims) & (claims <= truth.with_luck(seat)[boards])
    return _claims(
        claims, right, code_of("wrong_outcome", "wrong_outcome"), code_of("error", "outcome_raised")
    )


def _grade_prices(answers: Answers, seat: Seat, boards: Array, sheet: Sheet) -> Marks:
    claims, prices = sheet.codes("price"), answers.true_prices[seat]
    right = np.zeros(claims.shape, np.bool_)
    for row in np.flatnonzero(claims == NOT_A_VALUE).tolist():
        claim = sheet.said("price", "price", row, 0)
        right[row] = is_price(claim, prices[boards[row]], answers.rules.cells)
    return _claims(
        claims, right, code_of("wrong_price", "wrong_price"), code_of("error", "price_raised")
    )


def _claims(claims: Array, right: Array, wrong_code: int, raised_code: int) -> Marks:
    asked, raised = claims != UNASKED, claims == RAISED
    wrong = asked & ~raised & ~right
    grades = wrong * np.uint8(Grade.WRONG_CLAIM) + raised * np.uint8(Grade.FORFEIT)
    causes = wrong * np.uint8(wrong_code) + raised * np.uint8(raised_code)
    return Marks(asked, grades, causes, np.zeros_like(asked))
