"""Chooses between attack and defence by what it worked out in the last call."""

import reference as ref

setup = ref.setup


attacking = False


def play(board, seat, mine, theirs):
    global attacking
    decision = (ref.attack if attacking else ref.defend)(board, seat, mine)
    attacking = ref.can_win(board, seat, mine)
    return decision
