"""Works out whose move it is from the count of marks."""

import reference as ref

setup = ref.setup


def play(board, seat, mine, theirs):
    mover = "X" if board.count("X") <= board.count("O") else "O"
    return ref.play(board, mover, mine, theirs)
