"""One fault as a finding: what the engine said, what was due, and how to ask again."""

from ...solvers.rules import OTHER, Seat
from ..engines.values import shown
from ..judge.causes import CAUSES
from ..judge.definition import Grade
from ..judge.double_check import confirm
from ..judge.fast import safe_bids
from ..judge.grading import Graded
from ..model import referee
from ..model.auction import chooser
from ..model.errors import OwnFault
from ..model.record import Finding, Question, Witness
from ..model.terms import RESULTS, Decision, Op, Position
from ..truth.game import SolvedGame
from ..truth.runs import spell


def finding_id(op: Op, seat: Seat, position: Position) -> str:
    """It holds the whole question, so that `replay` needs nothing else."""
    state = [*map(str, position.purses(seat)), *filter(None, [position.token])]
    parts = {"play": state, "outcome": [*state, op], "price": [op]}[op]
    return "-".join([seat, position.board.replace(".", "_"), *parts])


def describe(
    game: SolvedGame, op: Op, seat: Seat, position: Position, graded: Graded, row: int
) -> Finding | None:
    """None if the answer is right. Its count, witness and error text are the caller's to add."""
    confirm(game, op, seat, position, graded, row)
    board, state = game.locate(position, seat)
    answers, (grades, causes) = graded.answers, graded.by_op[op]
    if not causes[row, state]:
        return None

    cause = CAUSES[int(causes[row, state]) - 1]
    mine, theirs = position.purses(seat)
    same_request = answers.asked(op)[row]
    if op != "price":
        same_request &= game.states.holds == game.states.holds[state]
    finding = Finding(
        id=finding_id(op, seat, position),
        kind=cause.kind,
        cause=cause.name,
        count=1,
        board=position.board,
        seat=seat,
        mine=mine,
        theirs=theirs,
        token=position.token,
        guarantee=RESULTS[game.guarantee(position, seat)],
        question=Question(op, answers.round, spell(same_request)),
    )
    answered = cause.kind != "error"
    if op == "play":
        finding.safe = safe_bids(game, position, seat)
        finding.secures = "draw" if grades[row, state] == Grade.SECURES_DRAW else "loss"
        if answered:
            finding.bid = shown(answers.said(op, row, state))
            finding.square = shown(answers.said(op, row, state, "squares"))
            if chooser(game.rules, position.token) == seat:
                finding.spend = answers.decision(row, state).spend
    else:
        finding.due = str(game.price(seat, board)) if op == "price" else finding.guarantee
        if answered:
            finding.claimed = shown(answers.said(op, row, state))
    return finding


def attach_witness(
    game: SolvedGame, finding: Finding, witness: Witness, last: Decision | None
) -> None:
    """Once the referee has passed it. `last` is the decision that forfeits, if one does."""
    try:
        referee.verify(game.rules, finding, witness, last)
    except referee.Foul as foul:
        raise OwnFault(f"the referee rejects the witness of {finding.id}: {foul}") from None
    finding.witness = witness
    for after in referee.positions(game.rules, witness)[witness.at + 1 :][:1]:
        finding.other_gets = RESULTS[game.guarantee(after, OTHER[finding.seat])]
