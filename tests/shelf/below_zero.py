"""Keeps one coin in reserve, even when it has none."""

import reference as ref

setup = ref.setup


def play(board, seat, mine, theirs):
    bid, square = ref.play(board, seat, mine, theirs)
    return (bid if mine else mine - 1), square
