"""Gives up if no line could be finished with half of the free squares."""

import reference as ref

setup = ref.setup


def play(board, seat, mine, theirs):
    turns = (board.count(".") + 1) // 2
    lines = ("".join(board[cell] for cell in line) for line in ref.game.lines)
    if all(line.count(".") > turns or {"X", "O"} <= set(line) for line in lines):
        return 0, board.index(".")
    return ref.play(board, seat, mine, theirs)
