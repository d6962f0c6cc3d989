"""Divides by the other seat's purse."""

import reference as ref

setup = ref.setup


def play(board, seat, mine, theirs):
    hopeless = mine / theirs == 0
    return (0, board.index(".")) if hopeless else ref.play(board, seat, mine, theirs)
