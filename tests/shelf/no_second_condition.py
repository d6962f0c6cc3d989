"""Claims that O wins with the whole pot, even where O has no line left."""

import reference as ref

setup = ref.setup


play = ref.play


def outcome(board, seat, mine, theirs):
    x_coins, o_coins = (mine, theirs) if seat == "X" else (theirs, mine)
    if o_coins >= ref.plan(board, "O").cost:
        return "win" if seat == "O" else "loss"
    if x_coins > ref.plan(board, "X").cost:
        return "win" if seat == "X" else "loss"
    return "draw"
