"""Applies the real-valued price to whole coins, at a pot where it is not whole."""

import reference as ref


def setup(rules):
    ref.setup(rules | {"pot": 4096})


def play(board, seat, mine, theirs):
    scale = 4096 / max(mine + theirs, 1)
    bid, square = ref.play(board, seat, mine * scale, theirs * scale)
    return min(round(bid / scale), mine), square
