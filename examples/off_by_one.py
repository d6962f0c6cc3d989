"""The perfect player with one slip: O asks for more than its price, where as much would do."""

from engine import OTHER, plan


def play(board: str, seat: str, mine: int, theirs: int) -> tuple[int, int]:
    cost, bid, square, _ = plan(board, seat)
    if mine > cost:
        return bid, square
    _, bid, _, square = plan(board, OTHER[seat])
    return min(bid, mine), square
