"""Halves its purse with `/` where it is lost."""

import reference as ref

setup = ref.setup


def play(board, seat, mine, theirs):
    bid, square = ref.play(board, seat, mine, theirs)
    return (mine / 2 if ref.can_win(board, ref.OTHER[seat], theirs) else bid), square
