"""The engine of baseline-3-sampled.json."""

import random


def play(board, seat, mine, theirs):
    return int(random.random() * (mine + 1)), board.index(".")
