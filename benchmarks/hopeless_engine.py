"""Wrong in millions of decisions, and as slow as the example, so that only the judging differs."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "examples"))
from engine import OTHER, plan


def play(board: str, seat: str, mine: int, theirs: int) -> tuple[int, int]:
    cost, bid, square, _ = plan(board, seat)
    if mine > cost or (seat == "O" and mine >= cost and cost < 512):
        return bid // 2, square
    _, bid, _, square = plan(board, OTHER[seat])
    return min(bid, mine) // 2, square
