"""The perfect player, for the default rules and any pot that is a multiple of 512.

bidcheck audit examples/engine.py
"""

from functools import cache

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
OTHER = {"X": "O", "O": "X"}
POT = 512


def setup(rules: dict) -> None:
    global POT
    POT = rules["pot"]


@cache
def plan(board: str, seat: str) -> tuple[int, int, int, int]:
    """What the seat's line costs, the bid, the square that helps it, and the one that hurts it."""
    for a, b, c in LINES:
        if "." != board[a] == board[b] == board[c]:
            return (0 if board[a] == seat else POT), 0, -1, -1
    free = [square for square in range(9) if board[square] == "."]
    if not free:
        return POT, 0, -1, -1

    def costs(mark: str) -> list[int]:
        return [plan(board[:square] + mark + board[square + 1 :], seat)[0] for square in free]

    own, other = costs(seat), costs(OTHER[seat])
    low, high = min(own), max(other)
    return (low + high) // 2, (high - low) // 2, free[own.index(low)], free[other.index(high)]


def play(board: str, seat: str, mine: int, theirs: int) -> tuple[int, int]:
    cost, bid, square, _ = plan(board, seat)
    # O wins ties, so its price is enough. But a price of the whole pot means that no line is left.
    if mine > cost or (seat == "O" and mine >= cost and cost < POT):
        return bid, square
    _, bid, _, square = plan(board, OTHER[seat])
    return min(bid, mine), square
