"""Every way to be wrong. Faults are counted and shown by their cause.

The cause of an unsafe decision is a single change that makes it safe, if there is one. The other
choice for a tie comes first, then another bid, and then another square.
"""

from typing import NamedTuple

import numpy as np

from ...solvers.rules import Seat
from ..engines.values import NOT_A_VALUE, RAISED
from ..model.terms import WIN, Kind, Op
from ..truth.auctions import Auctions, Decisions, chooses
from ..truth.game import NO_BID, SolvedGame
from ..truth.results import Array
from .fast import is_safe


class Cause(NamedTuple):
    op: Op
    kind: Kind
    name: str


_ILLEGAL = ("bid_above_purse", "bid_below_minimum", "bid_not_whole", "square_not_free")
_UNSAFE = ("bid_too_low", "bid_too_high", "wrong_square", "wrong_tie_choice", "several_changes")
# A cause's code is its place here plus one. 0 is no fault.
CAUSES = (
    *(Cause("play", "illegal", name) for name in (*_ILLEGAL, "spend_not_boolean")),
    Cause("play", "error", "play_raised"),
    *(Cause("play", "win_lost", name) for name in _UNSAFE),
    *(Cause("play", "draw_lost", name) for name in _UNSAFE),
    Cause("outcome", "error", "outcome_raised"),
    Cause("outcome", "wrong_outcome", "wrong_outcome"),
    Cause("price", "error", "price_raised"),
    Cause("price", "wrong_price", "wrong_price"),
    Cause("value", "wrong_value", "wrong_value"),
)


def code_of(name: str) -> np.uint8:
    """That of a win thrown away, for the names that a draw has too."""
    return np.uint8(1 + [cause.name for cause in CAUSES].index(name))


def why_forfeited(auctions: Auctions) -> Array:
    bids = auctions.decisions.bids
    in_order = {
        "play_raised": bids == RAISED,
        "bid_not_whole": bids == NOT_A_VALUE,
        "bid_above_purse": bids > auctions.mine,
        "bid_below_minimum": ~auctions.legal_bid,
        "spend_not_boolean": ~auctions.legal,
    }
    codes = list(map(code_of, in_order))
    return np.select(list(in_order.values()), codes, code_of("square_not_free"))


def why_unsafe(
    game: SolvedGame, seat: Seat, boards: Array, states: Array, made: Decisions
) -> Array:
    """The arrays are flat, and hold only decisions that are legal and not safe."""

    def mended(among: Array, **change: Array) -> Array:
        if not among.size:
            return among
        changed = made._replace(**change).take(among)
        return among[is_safe(Auctions(game, seat, boards[among], states[among], changed))]

    least = game.least_safe_bids(seat, boards, made.squares, made.spends != 0, states)
    causes = np.where(made.bids < least, code_of("bid_too_low"), code_of("bid_too_high"))
    left = np.flatnonzero(least == NO_BID)
    causes[left] = code_of("several_changes")
    for square in range(game.rules.cells):
        if not left.size:
            break
        free = left[game.boards.after(seat, boards[left], square) >= 0]
        causes[mended(free, squares=np.broadcast_to(square, len(boards)))] = code_of("wrong_square")
        left = left[causes[left] == code_of("several_changes")]
    choosing = np.flatnonzero(chooses(game.rules, game.states.holds[states]))
    causes[mended(choosing, spends=made.spends == 0)] = code_of("wrong_tie_choice")
    return causes + (game.guarantees[seat].at(boards, states) < WIN) * np.uint8(len(_UNSAFE))
