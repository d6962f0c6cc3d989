"""Gives O the test `>`, where `>=` is right."""

import reference as ref

setup = ref.setup


def play(board, seat, mine, theirs):
    attacks = mine > ref.plan(board, seat).cost
    return (ref.attack if attacks else ref.defend)(board, seat, mine)
