"""Defends with the other seat's bid, whether or not it has that much."""

import reference as ref

setup = ref.setup


def play(board, seat, mine, theirs):
    if ref.can_win(board, seat, mine):
        return ref.attack(board, seat, mine)
    return ref.defend(board, seat, ref.game.pot)
