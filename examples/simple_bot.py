"""A bot that is far from perfect, as most are.

bidcheck audit examples/simple_bot.py --pot 100 --stake 50 --strength
"""

from functools import cache

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
FAVOURITES = (4, 0, 2, 6, 8, 1, 3, 5, 7)


@cache
def choose(board: str, seat: str) -> tuple[int, bool]:
    """A square, and whether it is urgent: it finishes a line, or blocks one."""
    for mark in (seat, "O" if seat == "X" else "X"):
        for line in LINES:
            missing = [square for square in line if board[square] != mark]
            if len(missing) == 1 and board[missing[0]] == ".":
                return missing[0], True
    return next(square for square in FAVOURITES if board[square] == "."), False


def play(board: str, seat: str, mine: int, theirs: int) -> tuple[int, int]:
    square, is_urgent = choose(board, seat)
    return min(mine, theirs + 1) if is_urgent else mine // 3, square
