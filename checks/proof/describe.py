"""One fault as a finding: what the engine said, what was due, and how to ask again."""

import re

import numpy as np

from ...solvers.rules import Seat
from ..ask.answers import Answer
from ..ask.recipe import finding_id
from ..engines.values import shown
from ..judge.definition import Grade
from ..judge.double_check import confirm
from ..judge.fast import safe_bids
from ..judge.tally import Group
from ..model.auction import chooser, fits_the_pot
from ..model.boards import read_board
from ..model.errors import Refusal
from ..model.finding import Finding, Question
from ..model.terms import DICE_OPS, RESULTS, SEAT_NAMED, Kind, Op, Position
from ..model.text import excerpt, one_line
from ..truth.game import SolvedGame
from ..truth.runs import spell

_ID = re.compile(r"([XO])-([XO_]+)-(?:price|(\d{1,9})-(\d{1,9})(?:-([XO]))?(?:-(\w+))?)", re.ASCII)
_OP_NAMED: dict[str | None, Op] = {
    None: "play",
    "outcome": "outcome",
    **{op: op for op in DICE_OPS},
    "exploitable": "bids",  # the state is then a start
}


def read_id(finding_id: str, game: SolvedGame) -> tuple[Op, Seat, Position]:
    rules, parts = game.rules, _ID.fullmatch(finding_id)
    if not parts or parts[6] not in _OP_NAMED:
        raise Refusal(
            f"{one_line(finding_id, 60)} is not a finding's id, such as O-____O____-184-328"
        )
    seat, token = SEAT_NAMED[parts[1]], SEAT_NAMED.get(parts[5])
    board = read_board(parts[2], rules)
    if not parts[3]:
        return "price", seat, game.position(seat, game.boards.numbers[board], 0)
    purses, op = (int(parts[3]), int(parts[4])), _OP_NAMED[parts[6]]
    fits = fits_the_pot(rules, *purses) and bool(token) == rules.has_token
    if not fits or (op != "outcome" and not game.boards.goes_on(board)):
        raise Refusal(f"{finding_id} is no question under these rules. Give those of its audit.")
    return op, seat, Position.seen_by(seat, board, *purses, token)


def finding_at(
    game: SolvedGame, seat: Seat, position: Position, kind: Kind, question: Question
) -> Finding:
    """It stands for one fault, and has its kind for a cause, until the caller says more."""
    mine, theirs = position.purses(seat)
    return Finding(
        id=finding_id(question.op, seat, position),
        kind=kind,
        cause=kind,
        count=1,
        board=position.board,
        seat=seat,
        mine=mine,
        theirs=theirs,
        token=position.token,
        guarantee=RESULTS[game.guarantee(position, seat)],
        question=question,
        rules=game.rules,
    )


def describe(game: SolvedGame, position: Position, answer: Answer) -> Finding:
    """Its count and its witness are the caller's to add."""
    confirm(game, answer)
    batch = answer.batch
    op, seat = batch.op, batch.seat
    cause = Group.of(seat, answer.group).cause
    question = Question(op, batch.round, spell(np.isin(game.states.all, batch.states)))
    finding = finding_at(game, seat, position, cause.kind, question)
    finding.cause, finding.error = cause.name, excerpt(batch.error) if answer.raised else None
    if op == "play":
        finding.safe = safe_bids(game, position, seat)
        finding.secures = "draw" if answer.grade == Grade.SECURES_DRAW else "loss"
        if not answer.raised:
            finding.bid, finding.square = shown(answer.said(0)), shown(answer.said(1))
            if chooser(game.rules, position.token) == seat:
                finding.spend = answer.decision.spend
    else:
        finding.due = str(game.price(seat, batch.board)) if op == "price" else finding.guarantee
        if not answer.raised:
            finding.claimed = shown(answer.said())
    return finding
