"""The rules once more, on their own and small enough to trust: it replays every witness."""

from itertools import product
from typing import NamedTuple

from ...solvers.rules import OTHER, SEATS, Rules, Seat
from ..report.record import RESULTS, Auction, Finding, Result, Witness


class Foul(Exception):
    """The game breaks the rules, or does not show what it claims to."""


class Position(NamedTuple):
    board: str
    x_coins: int
    o_coins: int
    token: Seat | None

    def purses(self, seat: Seat) -> tuple[int, int]:
        return (self.x_coins, self.o_coins) if seat == "X" else (self.o_coins, self.x_coins)


def has_line(rules: Rules, board: str, seat: Seat) -> bool:
    held = {cell for cell, mark in enumerate(board) if mark == seat}
    if rules.lines is not None:
        return any(held.issuperset(line) for line in rules.lines)
    points = {divmod(cell, rules.columns) for cell in held}
    return any(
        {(row - down, column - right), (row + down, column + right)} <= points
        for (row, column), (down, right) in product(points, ((0, 1), (1, 0), (1, 1), (1, -1)))
    )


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


def may_bid(rules: Rules, bid: object, purse: int) -> bool:
    return type(bid) is int and min(rules.min_bid, purse) <= bid <= purse


def tie_winners(rules: Rules, token: Seat | None, spend: bool | None) -> tuple[Seat, ...]:
    if token:
        return (OTHER[token] if rules.ties == "advantage" and spend is False else token,)
    return SEATS if rules.ties == "unknown" else ("X" if rules.ties == "x" else "O",)


def play(rules: Rules, position: Position, auction: Auction) -> Position:
    board, x_coins, o_coins, token = position
    x_bid, o_bid, winner, square = auction.x_bid, auction.o_bid, auction.winner, auction.square
    by_bid: Seat = "X" if x_bid > o_bid else "O"
    winners = tie_winners(rules, token, auction.spend) if x_bid == o_bid else (by_bid,)
    _require(result(rules, position, "X") is None, "the game was over")
    _require(may_bid(rules, x_bid, x_coins) and may_bid(rules, o_bid, o_coins), "an illegal bid")
    _require(auction.token == token, "the wrong seat holds the token")
    _require(winner in winners, "the wrong seat wins the auction")
    _require(0 <= square < len(board) and board[square] == ".", "the square is not free")

    price = max(x_bid, o_bid)
    received = price if rules.payment == "richman" else 0
    return Position(
        board[:square] + winner + board[square + 1 :],
        x_coins + (-price if winner == "X" else received),
        o_coins + (-price if winner == "O" else received),
        OTHER[winner] if token and x_bid == o_bid else token,
    )


def positions(rules: Rules, witness: Witness) -> list[Position]:
    """The position before each auction, and the last one."""
    game = [Position(witness.board, witness.stake, witness.o_coins, witness.token)]
    _require(len(witness.board) == rules.cells, "the board has the wrong size")
    _require(bool(witness.token) == rules.has_token, "the token does not fit the rules")
    banked = rules.pot - witness.stake - witness.o_coins
    _require(
        banked >= 0 if rules.payment == "poorman" else not banked, "the purses are not the pot"
    )
    for auction in witness.auctions:
        game.append(play(rules, game[-1], auction))
    return game


def verify(rules: Rules, finding: Finding, witness: Witness) -> None:
    """A legal game that passes through the finding's decision and ends below its guarantee."""
    game, seat = positions(rules, witness), finding.seat
    _require(0 <= witness.at < len(witness.auctions) + witness.forfeit, "no auction is at fault")
    there = game[witness.at]
    found = (finding.board, (finding.mine, finding.theirs), finding.token)
    _require((there.board, there.purses(seat), there.token) == found, "it misses the finding")

    ending = result(rules, game[-1], seat)
    _require(ending == (None if witness.forfeit else witness.result), "it ends otherwise")
    _require(not witness.forfeit or witness.result == "loss", "a forfeit is a loss")
    if finding.kind in ("win_lost", "draw_lost"):
        _require(witness.at < len(witness.auctions), "the decision is never played")
        auction = witness.auctions[witness.at]
        _require((auction.x_bid if seat == "X" else auction.o_bid) == finding.bid, "another bid")
        _require(auction.winner != seat or auction.square == finding.square, "another square")
        _require(
            RESULTS.index(witness.result) < RESULTS.index(finding.guarantee), "no harm is done"
        )


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Foul(otherwise)
