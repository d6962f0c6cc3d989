"""X's value by its definition: an auction is a matrix game whose entries are later values.

Where ties are bid again a value can be irrational, so there it is found by bisection.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import Any

import sympy.solvers.simplex  # pyright: ignore[reportMissingTypeStubs]
from msgspec import UNSET

from ..rules import OTHER, Rules, Seat

simplex: Any = sympy.solvers.simplex  # sympy's own annotations are too partial for strict checking

HALF = Fraction(1, 2)
BISECTIONS = 24
Matrix = tuple[tuple[Fraction | None, ...], ...]  # None is a tie that is bid again


def error(rules: Rules) -> Fraction:
    """How far a value may be from the truth."""
    return Fraction(rules.cells * rules.rebids, 2**BISECTIONS)


def solve(rules: Rules) -> Callable[[str, int, int, Seat | None], Fraction]:
    """X's value for a board, X's coins, O's coins and the holder of the token."""
    lines = _lines(rules)

    @cache
    def value(board: str, x: int, o: int, token: Seat | None) -> Fraction:
        for marks in ({board[cell] for cell in line} for line in lines):
            if marks in ({"X"}, {"O"}):
                return Fraction(marks == {"X"})
        if "." not in board:
            return HALF if rules.full_board == "draw" or x == o else Fraction(x > o)
        x_bids, o_bids = (range(min(rules.min_bid, purse), purse + 1) for purse in (x, o))
        return _with_rebids(
            tuple(tuple(after_bids(board, x, o, token, a, b) for b in o_bids) for a in x_bids)
        )

    def after_bids(
        board: str, x: int, o: int, token: Seat | None, x_bid: int, o_bid: int
    ) -> Fraction | None:
        def won_by(winner: Seat) -> Fraction:
            x_pays = x_bid * (rules.both_pay or winner == "X")
            o_pays = o_bid * (rules.both_pay or winner == "O")
            x_gets, o_gets = (0, 0) if rules.to_bank else (o_pays, x_pays)
            holder = OTHER[winner] if token and x_bid == o_bid else token
            by_result: dict[str, Seat] = {"last-winner": winner, "last-loser": OTHER[winner]}
            after = x - x_pays + x_gets, o - o_pays + o_gets, by_result.get(rules.ties, holder)
            free = (at for at, mark in enumerate(board) if mark == ".")
            return best(winner, *(value(board[:i] + winner + board[i + 1 :], *after) for i in free))

        if x_bid != o_bid:
            return won_by("X" if x_bid > o_bid else "O")
        if rules.richer_wins_ties and x != o:
            return won_by("X" if x > o else "O")
        if rules.rebids:
            return None
        if rules.level_ties == "toss":
            return (won_by("X") + won_by("O")) / 2
        if token and rules.ties == "advantage":
            return best(token, won_by("X"), won_by("O"))
        if not (winner := token or rules.favoured):
            raise ValueError(f"there is no value under the tie rule {rules.ties}")
        return won_by(winner)

    def best(seat: Seat, *values: Fraction) -> Fraction:
        return max(values) if seat == "X" else min(values)

    return value


def _lines(rules: Rules) -> list[tuple[int, ...]]:
    if rules.lines is not UNSET:
        return list(rules.lines)
    points = [complex(*divmod(cell, rules.columns)) for cell in range(rules.cells)]
    return [
        (a, b, c)
        for a, b, c in combinations(range(rules.cells), 3)
        if points[b] - points[a] == points[c] - points[b] and abs(points[b] - points[a]) < 2
    ]


@cache
def _with_rebids(matrix: Matrix) -> Fraction:
    """Of the worths of a tie that make the auction worth just as much, the nearest to a draw."""
    first = _matrix_game(matrix, HALF)
    if first == HALF or not any(None in row for row in matrix):
        return first
    direction = 1 if first > HALF else -1
    reached, beyond = HALF, HALF + direction * HALF
    for _ in range(BISECTIONS):
        guess = (reached + beyond) / 2
        gains = (_matrix_game(matrix, guess) - guess) * direction > 0
        reached, beyond = (guess, beyond) if gains else (reached, guess)
    return beyond


def _matrix_game(matrix: Matrix, tie: Fraction) -> Fraction:
    """With 1 added to each entry, 1/value is the largest sum of a y >= 0 with (rows y) <= 1."""
    rows = [[1 + (tie if entry is None else entry) for entry in row] for row in matrix]
    sure = max(map(min, rows))
    if sure == min(map(max, zip(*rows, strict=True))):
        return sure - 1
    least, _ = simplex.linprog([-1] * len(rows[0]), rows, [1] * len(rows))
    return -1 / Fraction(int(least.p), int(least.q)) - 1
