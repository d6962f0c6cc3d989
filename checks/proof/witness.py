"""A game as a report shows it, with the opponent's give-aways and any illegal decision marked."""

from msgspec.structs import replace

from ...solvers.rules import OTHER, Seat
from ..ask.answers import Answer
from ..engines.values import shown
from ..model import referee
from ..model.errors import InternalError
from ..model.finding import Finding, Witness
from ..model.history import History
from ..model.terms import RESULTS
from ..truth.game import SolvedGame


def witness_of(
    game: SolvedGame, history: History, seat: Seat, last: Answer | None, at: int | None = None
) -> Witness:
    """`last` is the engine's last answer, which counts only if it forfeits the game."""
    witness = replace(history.witness(seat, at), giveaways=_giveaways(game, history, seat))
    if history.forfeited and last and not last.raised:
        witness.illegal = shown(last.said(0)), shown(last.said(1))
    return witness


def _giveaways(game: SolvedGame, history: History, seat: Seat) -> list[int]:
    """The auctions after which the seat can force more than before, unless a coin toss did that."""
    steps = zip(history.auctions, history.positions, history.positions[1:], strict=False)
    return [
        at
        for at, (auction, before, after) in enumerate(steps)
        if game.guarantee(after, seat) > game.guarantee(before, seat, lucky=True)
        and not (game.rules.tosses and auction.x_bid == auction.o_bid)
    ]


def attach_witness(
    game: SolvedGame, finding: Finding, history: History, at: int, last: Answer
) -> None:
    """Give the finding that game, once the referee has passed it. `at` is the turn at fault."""
    witness = witness_of(game, history, finding.seat, last, at)
    try:
        referee.verify(game.rules, finding, witness, last.decision)
    except referee.Foul as foul:
        raise InternalError(f"the referee rejects the witness of {finding.id}: {foul}") from None
    finding.witness = witness
    if at < len(witness.auctions):
        finding.other_gets = RESULTS[game.guarantee(history.positions[at + 1], OTHER[finding.seat])]
