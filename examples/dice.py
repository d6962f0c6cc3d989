"""An engine that shows its dice: best play for the rules that it is given, on bidcheck's library.

    bidcheck audit examples/dice.py --payment all-pay-richman --pot 20

Put your own weights in `bids`, and the audit says how far they can be exploited.
"""

import bidcheck


def setup(rules: dict) -> None:
    global game
    board = f"{rules.pop('rows')}x{rules.pop('columns')}"
    game = bidcheck.solve(board=board, **rules)


def bids(board: str, seat: str, mine: int, theirs: int, token: bool = False) -> list[float]:
    """A weight for each bid from 0 to `mine`. bidcheck draws the bid."""
    return game.mix(board, seat, mine, theirs, token)


def place(board: str, seat: str, mine: int, theirs: int, token: bool = False) -> int:
    """Asked once it has won the auction, with the purses as they are then."""
    return game.place(board, seat, mine, theirs, token)
