"""Holds the fast judge to the definition, in every audit."""

from random import Random

import numpy as np

from ...solvers.rules import Seat
from ..ask.answers import Answer, Answers
from ..model.auction import free_squares
from ..model.errors import InternalError
from ..model.terms import Decision, Position
from ..truth.auctions import Auctions, Decisions
from ..truth.boards import EMPTY_BOARD
from ..truth.game import SolvedGame
from .definition import FAULTY, Grade, PlainJudge, is_outcome, is_price
from .grading import grade_decisions

# The definition visits every reply, so fewer boards are sampled the larger the pot.
COINS_SAMPLED = 4096  # boards times the pot, for each seat, beside the empty board
MOST_BOARDS_SAMPLED = 32


def confirm(game: SolvedGame, answer: Answer, judge: PlainJudge | None = None) -> None:
    """Raises InternalError unless the definition gives one answer the grade that it has."""
    seat, op, board = answer.batch.seat, answer.batch.op, answer.batch.board
    position = game.position(seat, board, answer.state)
    if answer.raised:
        plain = Grade.FORFEITS
    elif op == "play":
        judge = judge or PlainJudge(game.rules, game.guarantee)
        plain = judge.grade(position, seat, answer.decision)
    elif op == "outcome":
        right = is_outcome(answer.said(), game.guarantee, position, seat)
        plain = Grade.RIGHT if right else Grade.WRONG_CLAIM
    else:
        right = is_price(answer.said(), game.price(seat, board), game.rules.cells)
        plain = Grade.RIGHT if right else Grade.WRONG_CLAIM
    _compare(answer.grade, plain, op, seat, position)


def confirm_a_sample(game: SolvedGame, answers: Answers, seed: int) -> None:
    """On a few of the boards: answers that passed, and decisions of our own.

    Ours are near misses at a threshold. They show a lenient judge even if the engine seldom errs.
    """
    seat, first = answers.seat, answers.batches[0]
    rng = Random(f"{seed} {seat} {first.board} {first.round}")
    sampled = min(COINS_SAMPLED / (game.rules.pot + 1), MOST_BOARDS_SAMPLED)
    boards = sorted({batch.board for batch in answers.batches})
    expected = sampled * len(boards) / np.count_nonzero(game.boards.is_open)
    count = max(int(expected + rng.random()), int(first.board == EMPTY_BOARD))
    for board in rng.sample(boards, min(count, len(boards))):
        judge = PlainJudge(game.rules, game.guarantee)
        changes = np.diff(game.guarantees[seat][board], prepend=-1) != 0
        at_a_threshold = changes | np.roll(changes, -1)
        passed = np.flatnonzero((answers.boards == board) & (answers.grades < FAULTY))
        for rows in (passed, passed[at_a_threshold[answers.states[passed]]]):
            if rows.size:
                confirm(game, answers[rng.choice(rows.tolist())], judge)
        if answers.op == "play":
            thresholds: list[int] = np.flatnonzero(changes)[::-1].tolist()
            # The list ends with state 0, which is no real threshold. Take it only if it is alone.
            state = rng.choice(thresholds[:-1] or thresholds)
            _probe(game, judge, game.position(seat, board, state), seat, rng)


def _probe(
    game: SolvedGame, judge: PlainJudge, position: Position, seat: Seat, rng: Random
) -> None:
    board, state = game.locate(position, seat)
    bid, square, spend = (part.item(state) for part in game.least_safe_decisions(seat, board))
    near_misses = [
        Decision(bid - 1, square, spend),
        Decision(bid + 1, square, spend),
        Decision(bid, rng.choice(free_squares(position.board)), not spend),
    ]
    decisions = Decisions(*np.array(near_misses).T)
    fast = grade_decisions(Auctions(game, seat, np.full(3, board), np.full(3, state), decisions))
    for decision, grade in zip(near_misses, fast.tolist(), strict=True):
        plain = judge.grade(position, seat, decision)
        _compare(grade, plain, f"a bid of {decision.bid} for {decision.square}", seat, position)


def _compare(fast: int, plain: Grade, what: str, seat: Seat, position: Position) -> None:
    if fast != plain:
        mine, theirs = position.purses(seat)
        raise InternalError(
            f"the fast judge and the definition differ, so no engine is judged. For {what} as "
            f"{seat} on {position.board} with {mine} coins against {theirs}, the first says "
            f"{Grade(fast).name.lower()} and the second {plain.name.lower()}."
        )
