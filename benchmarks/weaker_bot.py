"""Weaker than examples/simple_bot.py, so that `compare` must also find the costliest decision."""


def play(board: str, seat: str, mine: int, theirs: int) -> tuple[int, int]:
    return mine // 3, board.index(".")
