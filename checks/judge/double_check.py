"""Holds the fast judge to the definition, in every audit."""

from random import Random

import numpy as np

from ...solvers.rules import Seat
from ..ask.answers import Answers
from ..engines.values import RAISED
from ..model.auction import free_squares
from ..model.errors import OwnFault
from ..model.terms import Decision, Op, Position
from ..truth.auctions import Decisions
from ..truth.boards import EMPTY_BOARD
from ..truth.game import SolvedGame
from ..truth.results import Array
from .definition import FAULTY, Grade, grade_decision, is_outcome, is_price
from .grading import Graded, grade_decisions

# The definition visits every reply, so fewer boards are sampled the larger the pot.
COINS_SAMPLED = 4096  # boards times the pot, for each seat, beside the empty board
MOST_BOARDS_SAMPLED = 32


def confirm(
    game: SolvedGame, op: Op, seat: Seat, position: Position, graded: Graded, row: int
) -> None:
    """Raises OwnFault unless the definition gives one answer the grade that it has."""
    state = 0 if op == "price" else game.states.of(position, seat)
    plain = _plain_grade(game, op, seat, position, graded.answers, row, state)
    _compare(graded.by_op[op].grades[row, state], plain, op, seat, position)


def confirm_a_sample(
    game: SolvedGame, seat: Seat, boards: Array, graded: Graded, seed: int
) -> None:
    """On a few of a block's boards: answers that passed, and a decision of our own.

    Ours is a near miss at a threshold. It shows a lenient judge even if the engine seldom errs.
    """
    chance = Random(f"{seed} {seat} {boards[0]} {graded.answers.round}")
    sampled = min(COINS_SAMPLED / (game.rules.pot + 1), MOST_BOARDS_SAMPLED)
    expected = sampled * len(boards) / np.count_nonzero(game.boards.is_open)
    count = max(int(expected + chance.random()), int(boards[0] == EMPTY_BOARD))
    asked = np.flatnonzero(graded.answers.asked(graded.answers.ops[0]).any(axis=1)).tolist()
    for row in chance.sample(asked, min(count, len(asked))):
        board = int(boards[row])
        changes = np.diff(game.guarantees(seat)[board], prepend=-1) != 0
        at_a_threshold = changes | np.roll(changes, -1)
        for op, (grades, _) in graded.by_op.items():
            passed = (grades[row] > Grade.UNASKED) & (grades[row] < FAULTY)
            for among in [passed] if op == "price" else [passed, passed & at_a_threshold]:
                if among.any():
                    state = int(chance.choice(np.flatnonzero(among).tolist()))
                    confirm(game, op, seat, game.position(seat, board, state), graded, row)
        if "play" in graded.by_op:
            _probe(game, seat, board, np.flatnonzero(changes)[::-1].tolist(), chance)


def _probe(game: SolvedGame, seat: Seat, board: int, thresholds: list[int], chance: Random) -> None:
    state = chance.choice(thresholds[:-1] or thresholds)  # the last is only the first state
    position = game.position(seat, board, state)
    bid, square, spend = (part.item(state) for part in game.least_safe_decisions(seat, board))
    near_misses = [
        Decision(bid - 1, square, spend),
        Decision(bid + 1, square, spend),
        Decision(bid, chance.choice(free_squares(position.board)), not spend),
    ]
    decisions = Decisions(*np.array(near_misses).T)
    fast = grade_decisions(game, seat, np.array([board]), np.array([state]), decisions).grades
    for decision, grade in zip(near_misses, fast.tolist(), strict=True):
        plain = grade_decision(game.rules, game.guarantee, position, seat, decision)
        _compare(grade, plain, f"a bid of {decision.bid} for {decision.square}", seat, position)


def _plain_grade(
    game: SolvedGame, op: Op, seat: Seat, position: Position, answers: Answers, row: int, state: int
) -> Grade:
    if answers.codes(op)[row, state] == RAISED:
        return Grade.FORFEITS
    if op == "play":
        decision = answers.decision(row, state)
        return grade_decision(game.rules, game.guarantee, position, seat, decision)
    claim = answers.said(op, row, state)
    if op == "outcome":
        right = is_outcome(claim, game.guarantee, position, seat)
    else:
        price = game.price(seat, game.boards.numbers[position.board])
        right = is_price(claim, price, game.rules.cells)
    return Grade.RIGHT if right else Grade.WRONG_CLAIM


def _compare(fast: int, plain: Grade, what: str, seat: Seat, position: Position) -> None:
    if fast != plain:
        mine, theirs = position.purses(seat)
        raise OwnFault(
            f"the fast judge and the definition differ, so no engine is judged. For {what} as "
            f"{seat} on {position.board} with {mine} coins against {theirs}, the first says "
            f"{Grade(fast).name.lower()} and the second {plain.name.lower()}."
        )
