"""Bids only half its purse for the mark that would finish its line."""

import reference as ref

setup = ref.setup


def play(board, seat, mine, theirs):
    bid, square = ref.play(board, seat, mine, theirs)
    return (min(bid, mine // 2) if ref.finishing(board, seat) else bid), square
