"""Rounds its price to three decimals."""

import reference as ref

setup = ref.setup


play = ref.play


def price(board, seat):
    return round(ref.plan(board, seat).cost / ref.game.pot, 3)
