"""The rules of the game in plain Python, for one state.

Outside the solvers they are written here and, for arrays, in `truth/auctions.py`. Nowhere else.
"""

from functools import cache, lru_cache
from itertools import product
from typing import assert_never

from msgspec import UNSET
from msgspec.structs import replace

from ...solvers.rules import OTHER, SEATS, Rules, Seat
from .terms import Decision, Position, Result


@cache
def lines(rules: Rules) -> list[frozenset[int]]:
    if rules.lines is not UNSET:
        return list(map(frozenset, rules.lines))
    cell_at = {divmod(cell, rules.columns): cell for cell in range(rules.cells)}
    threes = (
        [(row + step * down, column + step * right) for step in range(3)]
        for (row, column), (down, right) in product(cell_at, ((0, 1), (1, 0), (1, 1), (1, -1)))
    )
    return [frozenset(cell_at[point] for point in three) for three in threes if three[2] in cell_at]


@lru_cache(1 << 16)
def has_line(rules: Rules, board: str, seat: Seat) -> bool:
    held = {cell for cell, mark in enumerate(board) if mark == seat}
    return any(map(held.issuperset, lines(rules)))


def result(rules: Rules, position: Position, seat: Seat) -> Result | None:
    """None while the game goes on."""
    for winner in SEATS:
        if has_line(rules, position.board, winner):
            return "win" if winner == seat else "loss"
    if "." in position.board:
        return None
    mine, theirs = position.purses(seat)
    if rules.full_board == "draw" or mine == theirs:
        return "draw"
    return "win" if mine > theirs else "loss"


def fits_the_pot(rules: Rules, mine: int, theirs: int) -> bool:
    banked = rules.pot - mine - theirs
    return min(mine, theirs, banked) >= 0 and (rules.to_bank or not banked)


def free_squares(board: str) -> list[int]:
    return [square for square, mark in enumerate(board) if mark == "."]


def legal_bids(rules: Rules, purse: int) -> range:
    return range(min(rules.min_bid, purse), purse + 1)


def chooser(rules: Rules, token: Seat | None) -> Seat | None:
    """The seat that may win a tie or concede it, as it likes."""
    return token if rules.ties == "advantage" else None


def tie_winners(rules: Rules, position: Position, spend: bool | None) -> tuple[Seat, ...]:
    """Who may win equal bids: nobody, if they are bid again.

    `spend` is the chooser's choice, or None if that is not known.
    """
    if rules.richer_wins_ties and position.x_coins != position.o_coins:
        return ("X",) if position.x_coins > position.o_coins else ("O",)
    match rule := rules.level_ties:
        case "x":
            return ("X",)
        case "o":
            return ("O",)
        case "toss" | "unknown":
            return SEATS
        case "rebid":
            return ()
        case "advantage" if spend is None:
            return SEATS
        case "advantage":
            return tuple(seat for seat in SEATS if (seat == position.token) == spend)
        case "alternate" | "last-loser" | "last-winner":
            return tuple(seat for seat in SEATS if seat == position.token)
        case _:
            assert_never(rule)


def winners(
    rules: Rules, position: Position, x_bid: int, o_bid: int, spend: bool | None
) -> tuple[Seat, ...]:
    if x_bid == o_bid:
        return tie_winners(rules, position, spend)
    return ("X",) if x_bid > o_bid else ("O",)


def paid(rules: Rules, position: Position, x_bid: int, o_bid: int, winner: Seat) -> Position:
    """The position once the coins and the token have moved, and before the mark."""
    board, x_coins, o_coins, token = position
    x_pays = x_bid if winner == "X" or rules.both_pay else 0
    o_pays = o_bid if winner == "O" or rules.both_pay else 0
    x_gets, o_gets = (0, 0) if rules.to_bank else (o_pays, x_pays)
    if rules.ties == "last-winner":
        token = winner
    elif rules.ties == "last-loser" or (token and x_bid == o_bid):
        token = OTHER[winner]
    return Position(board, x_coins - x_pays + x_gets, o_coins - o_pays + o_gets, token)


def marked(position: Position, seat: Seat, square: int) -> Position:
    board, x_coins, o_coins, token = position
    return Position(board[:square] + seat + board[square + 1 :], x_coins, o_coins, token)


def ways(
    rules: Rules, position: Position, seat: Seat, decision: Decision, reply: int
) -> list[tuple[Seat, Position]]:
    """Each seat that may win the auction after that reply, and the position once it is paid for."""
    x_bid, o_bid = (decision.bid, reply) if seat == "X" else (reply, decision.bid)
    spend = decision.spend if position.token == seat else None
    return [
        (winner, paid(rules, position, x_bid, o_bid, winner))
        for winner in winners(rules, position, x_bid, o_bid, spend)
    ]


def is_legal(rules: Rules, position: Position, seat: Seat, decision: Decision) -> bool:
    """The square counts only where the bid can win, and a tie of unknown rule need not."""
    mine, theirs = position.purses(seat)
    if decision.bid not in legal_bids(rules, mine):
        return False
    if decision.spend is None and chooser(rules, position.token) == seat:
        return False
    if decision.square in free_squares(position.board):
        return True
    lowest = legal_bids(rules, theirs)[0]
    may_win = any(winner == seat for winner, _ in ways(rules, position, seat, decision, lowest))
    return not may_win or (decision.bid == lowest and rules.ties_unknown)


def forfeits_in_play(rules: Rules, position: Position, seat: Seat, decision: Decision) -> bool:
    """In a game that is played, a coin settles a tie of unknown rule, so that needs a square."""
    return not is_legal(_as_played(rules), position, seat, decision)


@cache
def _as_played(rules: Rules) -> Rules:
    return replace(rules, ties="toss") if rules.ties_unknown else rules
