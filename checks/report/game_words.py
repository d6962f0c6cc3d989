"""A game in plain sentences: a witness, or the game from the engine's real start."""

from ...solvers.rules import OTHER, Rules, Seat
from ..model.finding import Auction, Start, Witness
from ..model.record import EngineResult
from ..model.terms import Position, Result
from ..model.text import count
from .words import ENDS, as_said, token_with

_FORCED: dict[Result, str] = {
    "win": "a win can be forced",
    "draw": "a draw can be forced",
    "loss": "not even a draw can be forced",
}


def beginning(witness: Witness) -> str:
    set_up = f"the board {witness.board}" if witness.at > 0 else "this board"
    board = set_up if witness.board.strip(".") else "the empty board"
    purses = f"X with {count(witness.stake, 'coin')} and O with {witness.o_coins}"
    return f"A game from {board}, {purses}{token_with(witness.token)}"


def mark(witness: Witness, at: int, called: str = "mistake") -> str:
    """What the engine's decision in an auction, or in the last position, is called."""
    if at == witness.at:
        return called
    forfeits = witness.forfeit and at == len(witness.auctions)
    return "another" if at in witness.mistakes or forfeits else ""


def what_happened(rules: Rules, auction: Auction, before: Position, after: Position) -> str:
    """Who placed, who paid whom, and where the token went."""
    if auction.winner is None:
        return "The bids are equal, so both bid again."
    tie = " on the tie" if auction.x_bid == auction.o_bid else ""
    payers: list[Seat] = [auction.winner, OTHER[auction.winner]]
    paid = " ".join(
        f"{seat} pays {auction.bid_of(seat)} to {'the bank' if rules.to_bank else OTHER[seat]}."
        for seat in payers[: 1 + rules.both_pay]
    )
    token = f" The token goes to {after.token}." if after.token != before.token else ""
    return f"{auction.winner} takes square {auction.square}{tie}. {paid}{token}"


def giveaway(seat: Seat) -> str:
    return f"A give-away by {OTHER[seat]}: its reply lets {seat} force more than it could before."


def ending(seat: Seat, witness: Witness) -> str:
    if witness.illegal:
        bid, square = map(as_said, witness.illegal)
        return f"{seat} bids {bid} for square {square}. That decision is illegal, so it forfeits."
    if witness.forfeit:
        return f"{seat} gives no legal decision here, and forfeits."
    if witness.endless:
        return f"{OTHER[seat]} goes on tying for as long as {seat} repeats its bid: a draw."
    only = "only " * (witness.result == "draw" and witness.at >= 0)
    return f"{seat} {only}{ENDS[witness.result]}."


def real_start(start: Start, engine: EngineResult, rules: Rules) -> str:
    """What can be forced from there, and what the engine gets."""
    seat, game = start.seat, start.game
    head = f"As {seat} from stake {game.stake}{token_with(game.token)},"
    if start.guarantee == "loss" and start.other_guarantee == "win":
        return f"{head} even a perfect {seat} loses to a perfect {OTHER[seat]}."
    gets = f"the engine {'forfeits' if game.forfeit else ENDS[game.result]}"
    can = f"{head} {_FORCED[start.guarantee]}."
    if game.result != "loss" and not engine.opening_complete:
        return f"{can} In the game that is shown {gets}; another may go worse."
    if start.needs_chance:
        luck = " and has the luck of any toss" * rules.tosses
        return f"{can} Against an opponent who sees each bid{luck}, {gets}."
    luck = ", if it has the luck of any toss," * rules.tosses
    return f"{can} Against the best opponent{luck} {gets}."
