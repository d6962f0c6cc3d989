"""Counts squares from 1."""

import reference as ref

setup = ref.setup


def play(board, seat, mine, theirs):
    bid, square = ref.play(board, seat, mine, theirs)
    return bid, square + 1
