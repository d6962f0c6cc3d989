"""Bids a coin too little in a single state."""

import reference as ref

setup = ref.setup


def play(board, seat, mine, theirs):
    bid, square = ref.play(board, seat, mine, theirs)
    slips = seat == "X" and board.rstrip(".") == "X" and mine == ref.plan(board, seat).cost + 1
    return bid - slips, square
