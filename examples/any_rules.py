"""A perfect player for whatever rules it is given in `setup`.

    bidcheck audit examples/any_rules.py --pot 100 --ties alternate

Prices do not decide single coins under most rules, so it searches. For each board it keeps a
grid of results (0 loss, 1 draw, 2 win) by token, own purse and, under poorman, the other's purse.
"""

from functools import cache, lru_cache

import numpy as np

OTHER = {"X": "O", "O": "X"}
GRIDS = []  # each different grid once: many boards have the same
NUMBERS = {}


def setup(rules):
    global RULES_IN_USE, LINES, POORMAN, MINE, THEIRS
    RULES_IN_USE, POORMAN = rules, rules["payment"] == "poorman"
    pot, rows, columns = rules["pot"], rules["rows"], rules["columns"]
    LINES = [
        [(row + step * down) * columns + column + step * right for step in range(3)]
        for row in range(rows)
        for column in range(columns)
        for down, right in ((0, 1), (1, 0), (1, 1), (1, -1))
        if row + 2 * down < rows and 0 <= column + 2 * right < columns
    ]
    tokens = 2 if rules["ties"] in ("advantage", "alternate") else 1
    _, MINE, THEIRS = np.indices((tokens, pot + 1, pot + 1 if POORMAN else 1), np.int16)
    if not POORMAN:
        THEIRS = pot - MINE


def number(grid):
    key = grid.astype(np.int8).tobytes()
    if key not in NUMBERS:
        NUMBERS[key] = len(GRIDS)
        GRIDS.append(grid.astype(np.int8))
    return NUMBERS[key]


def moves(board, mark, seat):
    """For each free square, the number of the seat's grid once the mark is there."""
    free = [square for square, cell in enumerate(board) if cell == "."]
    return {at: results(board[:at] + mark + board[at + 1 :], seat) for at in free}


@cache
def results(board, seat):
    for a, b, c in LINES:
        if "." != board[a] == board[b] == board[c]:
            return ending(2 if board[a] == seat else 0)
    if "." not in board:
        return ending(1)
    return auction_on(board, seat)[0]


@cache
def ending(result):
    by_coins = result == 1 and RULES_IN_USE["full_board"] == "richer"
    return number(result + np.sign(MINE - THEIRS) * by_coins)


def auction_on(board, seat):
    own, other = (frozenset(moves(board, mark, seat).values()) for mark in (seat, OTHER[seat]))
    return auction(seat, *prospects(own, other))


@cache
def prospects(own, other):
    """After my best square; after one that is also good without the token; after their best."""
    own = np.stack([GRIDS[at] for at in own])
    lost = np.min([GRIDS[at] for at in other], axis=0)
    return number(own.max(axis=0)), number(np.minimum(own, own[:, :1]).max(axis=0)), number(lost)


@cache
def auction(seat, *grids):
    """Try every bid. Returns the results' number, the best bids, and whether to win a tie."""
    won, won_either, lost = (GRIDS[at] for at in grids)
    ties, min_bid = RULES_IN_USE["ties"], RULES_IN_USE["min_bid"]
    my_floor, their_floor = np.minimum(MINE, min_bid), np.minimum(THEIRS, min_bid)
    best, bids, spends = np.full_like(won, -1), np.zeros_like(MINE), np.ones(won.shape, bool)
    outbid = np.full_like(won, 2)
    for bid in range(RULES_IN_USE["pot"], -1, -1):
        # The rolls wrap around only where the bid is not open to that seat.
        paid = np.roll(lost, bid, axis=2) if POORMAN else np.roll(lost, -bid, axis=1)
        can_beat, can_tie = bid > their_floor, (bid >= their_floor) & (bid <= THEIRS)
        # Whoever wins a tie ends without the token.
        take = np.where(can_beat, np.roll(won_either, bid, axis=1), np.roll(won[:1], bid, axis=1))
        cede = np.broadcast_to(paid[-1:], take.shape)
        if ties == "alternate":
            tie = np.stack([cede[0], take[1]])
        elif ties == "advantage":
            tie = np.stack([np.minimum(take[0], cede[0]), np.maximum(take[1], cede[1])])
        elif ties == "unknown":
            tie = np.minimum(take, cede)
        else:
            tie = take if ties == seat.lower() else cede
        result = np.minimum(outbid, np.where(can_beat, np.roll(won, bid, axis=1), 2))
        result = np.minimum(result, np.where(can_tie, tie, 2))
        better = (my_floor <= bid) & (bid <= MINE) & (result >= best)
        for grid, value in ((best, result), (bids, bid), (spends, take >= cede)):
            np.copyto(grid, value, where=better)
        outbid = np.minimum(outbid, np.where(can_tie, paid, 2))
    return number(best), bids, spends


@lru_cache(maxsize=4)
def decisions(board, seat):
    _, bids, spends = auction_on(board, seat)
    own = moves(board, seat, seat)
    token, mine, other = np.indices(bids.shape)
    grids = np.stack([GRIDS[at] for at in own.values()])
    outright, by_tie = (grids[:, held, mine - bids, other] for held in (token, 0))
    may_win_tie = (bids <= THEIRS) & (spends | (RULES_IN_USE["ties"] != "advantage"))
    can_beat = bids > np.minimum(THEIRS, RULES_IN_USE["min_bid"])
    worst = np.minimum(
        np.where(can_beat, outright, by_tie), np.where(may_win_tie, by_tie, outright)
    )
    return bids.tolist(), np.array(list(own))[worst.argmax(axis=0)].tolist(), spends.tolist()


def play(board, seat, mine, theirs, token=False):
    bids, squares, spends = decisions(board, seat)
    other = theirs if POORMAN else 0
    decision = bids[token][mine][other], squares[token][mine][other]
    if RULES_IN_USE["ties"] == "advantage":
        return *decision, spends[token][mine][other]
    return decision
