"""Blocks a line even when it could finish its own."""

import reference as ref

setup = ref.setup


def play(board, seat, mine, theirs):
    bid, square = ref.play(board, seat, mine, theirs)
    threats = ref.finishing(board, ref.OTHER[seat])
    return bid, (threats[0] if threats else square)
