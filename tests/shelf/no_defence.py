"""Always attacks, and so never defends a draw."""

import reference as ref

setup = ref.setup


def play(board, seat, mine, theirs):
    return ref.attack(board, seat, mine)
