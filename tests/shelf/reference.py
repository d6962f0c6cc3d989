"""The perfect player on any board, at a pot with whole prices. The other engines build on it."""

from functools import cache
from types import SimpleNamespace
from typing import NamedTuple

OTHER = {"X": "O", "O": "X"}
game = SimpleNamespace(pot=512, lines=[])


class Plan(NamedTuple):
    cost: int
    bid: int = 0
    helps: int = -1
    hurts: int = -1


def setup(rules):
    rows, columns = rules["rows"], rules["columns"]
    game.pot = rules["pot"]
    game.lines = [
        [(row + step * down) * columns + column + step * right for step in range(3)]
        for down, right in ((0, 1), (1, 0), (1, 1), (1, -1))
        for row in range(rows - 2 * down)
        for column in range(columns)
        if 0 <= column + 2 * right < columns
    ]


def free(board):
    return [square for square, mark in enumerate(board) if mark == "."]


def marked(board, square, mark):
    return board[:square] + mark + board[square + 1 :]


@cache
def finishing(board, mark):
    """The squares with which the mark makes a line."""
    return [square for square in free(board) if plan(marked(board, square, mark), mark).cost == 0]


@cache
def plan(board, seat):
    for a, b, c in game.lines:
        if "." != board[a] == board[b] == board[c]:
            return Plan(0 if board[a] == seat else game.pot)
    if not (squares := free(board)):
        return Plan(game.pot)
    own = {at: plan(marked(board, at, seat), seat).cost for at in squares}
    other = {at: plan(marked(board, at, OTHER[seat]), seat).cost for at in squares}
    helps, hurts = min(own, key=own.get), max(other, key=other.get)
    return Plan((own[helps] + other[hurts]) // 2, (other[hurts] - own[helps]) // 2, helps, hurts)


def can_win(board, seat, mine):
    cost = plan(board, seat).cost
    return mine > cost or (seat == "O" and mine == cost < game.pot)


def attack(board, seat, mine):
    _, bid, square, _ = plan(board, seat)
    return min(bid, mine), square


def defend(board, seat, mine):
    _, bid, _, square = plan(board, OTHER[seat])
    return min(bid, mine), square


def spare(board, seat, mine):
    """How far above its bid a seat that can win may go."""
    return mine - plan(board, seat).cost - (seat == "X")


def play(board, seat, mine, theirs):
    return (attack if can_win(board, seat, mine) else defend)(board, seat, mine)
