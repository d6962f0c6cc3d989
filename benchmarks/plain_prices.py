"""The first baseline, what a user might write instead: both prices, one method and no stakes."""

from fractions import Fraction
from functools import cache

TRIPLES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


@cache
def share_needed(board: str, me: str, you: str) -> Fraction:
    for first, second, third in TRIPLES:
        if board[first] != "." and board[first] == board[second] == board[third]:
            return Fraction(0 if board[first] == me else 1)
    gaps = [at for at in range(9) if board[at] == "."]
    if not gaps:
        return Fraction(1)
    best = min(share_needed(board[:at] + me + board[at + 1 :], me, you) for at in gaps)
    worst = max(share_needed(board[:at] + you + board[at + 1 :], me, you) for at in gaps)
    return (best + worst) / 2


if __name__ == "__main__":
    print(share_needed(".........", "X", "O"), share_needed(".........", "O", "X"))
