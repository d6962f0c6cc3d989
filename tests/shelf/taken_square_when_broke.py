"""With no coins it names any square, forgetting that O wins a tie at 0."""

import reference as ref

setup = ref.setup


def play(board, seat, mine, theirs):
    return ref.play(board, seat, mine, theirs) if mine else (0, 0)
