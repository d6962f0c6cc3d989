"""Adds a coin to every bid, to be sure of the auction."""

import reference as ref

setup = ref.setup


def play(board, seat, mine, theirs):
    bid, square = ref.play(board, seat, mine, theirs)
    return min(bid + 1, mine), square
