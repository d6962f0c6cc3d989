"""The engine that the stored files were made with."""


def play(board, seat, mine, theirs):
    return (-1 if (seat, mine) == ("X", 3) else mine // 2), board.index(".")


def price(board, seat):
    return "1/2"
