"""Makes the attack test again after paying, when it chooses the square."""

import reference as ref

setup = ref.setup


def play(board, seat, mine, theirs):
    bid, _ = ref.play(board, seat, mine, theirs)
    return bid, ref.play(board, seat, mine - bid, theirs + bid)[1]
