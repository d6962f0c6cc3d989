"""Gives X the test `>=`, where `>` is right."""

import reference as ref

setup = ref.setup


def play(board, seat, mine, theirs):
    attacks = ref.game.pot > ref.plan(board, seat).cost <= mine
    return (ref.attack if attacks else ref.defend)(board, seat, mine)
