"""A starter engine: legal, but easy to beat. `bidcheck audit engine.py` shows how.

Replace the body of `play` with a call into the code that you ship.
"""

# If your game has other rules, say so here, and bidcheck audits under them:
# RULES = {"pot": 200, "ties": "alternate"}


def play(board: str, seat: str, mine: int, theirs: int) -> tuple[int, int]:
    """A bid from 0 to `mine`, and the square to take if it wins.

    `board` is like "X...O....", row by row, and squares count from 0. `seat` is "X" or "O".
    `mine` and `theirs` are the two purses before the auction.
    """
    return (mine + 3) // 4, board.index(".")
