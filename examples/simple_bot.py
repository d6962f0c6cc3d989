"""A bot that is far from perfect, as most are.

bidcheck compare examples/simple_bot.py perfect --pot 100 --stake 50
"""

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def play(board: str, seat: str, mine: int, theirs: int) -> tuple[int, int]:
    # Finish a line, or else block one, with all that it takes.
    for mark in (seat, "O" if seat == "X" else "X"):
        for line in LINES:
            missing = [square for square in line if board[square] != mark]
            if len(missing) == 1 and board[missing[0]] == ".":
                return min(mine, theirs + 1), missing[0]
    return mine // 3, next(square for square in (4, 0, 2, 6, 8, 1, 3, 5, 7) if board[square] == ".")
