"""Perfect, with a safe bid drawn at random, as a float. It also makes both claims."""

import random
from fractions import Fraction

import reference as ref

setup = ref.setup


def play(board, seat, mine, theirs):
    bid, square = ref.play(board, seat, mine, theirs)
    if ref.can_win(board, seat, mine):
        bid += random.randint(0, ref.spare(board, seat, mine))
    return [float(bid), square]


def price(board, seat):
    return Fraction(ref.plan(board, seat).cost, ref.game.pot)


def outcome(board, seat, mine, theirs):
    if ref.can_win(board, seat, mine):
        return "win"
    return "loss" if ref.can_win(board, ref.OTHER[seat], theirs) else "draw"
