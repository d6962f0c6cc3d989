"""Makes the attack test with the other seat's purse."""

import reference as ref

setup = ref.setup


def play(board, seat, mine, theirs):
    return (ref.attack if ref.can_win(board, seat, theirs) else ref.defend)(board, seat, mine)
