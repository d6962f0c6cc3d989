"""A perfect player for whatever rules it is given in `setup`, on bidcheck's own library.

    bidcheck audit examples/any_rules.py --pot 100 --ties rebid

Since it asks bidcheck what to do, its audit shows how the library is used, and proves nothing.
"""

import bidcheck


def setup(rules: dict) -> None:
    global game
    board = f"{rules.pop('rows')}x{rules.pop('columns')}"
    game = bidcheck.solve(board=board, **rules)


def play(board: str, seat: str, mine: int, theirs: int, token: bool = False) -> tuple:
    return game.play(board, seat, mine, theirs, token)
