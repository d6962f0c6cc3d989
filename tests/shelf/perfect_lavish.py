"""Perfect, with the highest safe bid where it can win, and any legal one where it is lost."""

import reference as ref

setup = ref.setup


def play(board, seat, mine, theirs):
    bid, square = ref.play(board, seat, mine, theirs)
    if ref.can_win(board, seat, mine):
        return bid + ref.spare(board, seat, mine), square
    return (
        (mine, board.rindex(".")) if ref.can_win(board, ref.OTHER[seat], theirs) else (bid, square)
    )
