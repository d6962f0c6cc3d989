def bids(board, seat, mine, theirs):
    return [1] * (mine + 1)


def place(board, seat, mine, theirs):
    return board.index(".")
