"""Replays a game by the plain rules, and checks that a witness shows what it claims to."""

from ...solvers.rules import Rules
from . import auction as plain
from .finding import Auction, Finding, Said, Witness
from .terms import RESULTS, Decision, Position


class Foul(Exception):
    """The game breaks the rules, or does not show what it claims to."""


def play(rules: Rules, position: Position, auction: Auction) -> Position:
    x_bid, o_bid, winner = auction.x_bid, auction.o_bid, auction.winner
    _require(plain.result(rules, position, "X") is None, "the game was over")
    for bid, purse in ((x_bid, position.x_coins), (o_bid, position.o_coins)):
        _require(bid in plain.legal_bids(rules, purse), "an illegal bid")
    _require(auction.token == position.token, "the wrong seat holds the token")
    may_win = plain.winners(rules, position, x_bid, o_bid, auction.spend)
    _require(winner in (may_win or [None]), "the wrong seat wins the auction")
    if winner is None:
        return position
    square = -1 if auction.square is None else auction.square
    _require(square in plain.free_squares(position.board), "the square is not free")
    return plain.marked(plain.paid(rules, position, x_bid, o_bid, winner), winner, square)


def positions(rules: Rules, witness: Witness) -> list[Position]:
    start = Position(witness.board, witness.stake, witness.o_coins, witness.token)
    return positions_from(rules, start, witness.auctions)


def positions_from(rules: Rules, start: Position, auctions: list[Auction]) -> list[Position]:
    """The position before each auction, and the last one."""
    _require(len(start.board) == rules.cells, "the board has the wrong size")
    _require(bool(start.token) == rules.has_token, "the token does not fit the rules")
    _require(plain.fits_the_pot(rules, *start.purses("X")), "the purses are not the pot")
    game = [start]
    for auction in auctions:
        game.append(play(rules, game[-1], auction))
    return game


def verify(rules: Rules, finding: Finding, witness: Witness, last: Decision | None = None) -> None:
    """A legal game that passes through the finding's decision and ends below its guarantee.

    `last` is the engine's decision in the last position, if a later forfeit ends the game there.
    """
    game, seat = positions(rules, witness), finding.seat
    _require(0 <= witness.at < len(witness.auctions) + witness.forfeit, "no auction is at fault")
    _require(game[witness.at] == finding.position, "it misses the finding")
    ending = "draw" if witness.endless else plain.result(rules, game[-1], seat)
    _require(ending == (None if witness.forfeit else witness.result), "it ends otherwise")
    _require(not witness.forfeit or witness.result == "loss", "a forfeit is a loss")

    if finding.kind in ("illegal", "error"):
        _require(witness.at == len(witness.auctions), "the game goes on after a forfeit")
        last = _decision_of(finding)
    else:
        _require(witness.at < len(witness.auctions), "the decision is never played")
        auction = witness.auctions[witness.at]
        _require(auction.fits(seat, _decision_of(finding)), "another bid, square or choice")
        harm = RESULTS.index(finding.guarantee) - RESULTS.index(witness.result)
        _require(harm > 0, "no harm is done")
    if witness.forfeit and last:
        _require(not plain.is_legal(rules, game[-1], seat, last), "the forfeit is a legal decision")


def _decision_of(finding: Finding) -> Decision:
    def whole(said: Said) -> int:
        return said if type(said) is int else -1

    spend = None if finding.cause == "spend_not_boolean" else finding.spend is not False
    return Decision(whole(finding.bid), whole(finding.square), spend)


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Foul(otherwise)
