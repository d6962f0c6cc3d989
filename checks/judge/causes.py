"""Every way to be wrong. Faults are counted and shown by their cause."""

from typing import NamedTuple

import numpy as np

from ..engines.values import NOT_A_VALUE, RAISED
from ..model.terms import DRAW, WIN, Kind, Op
from ..truth.auctions import Auctions, Decisions
from ..truth.results import Array
from .fast import Secured


class Cause(NamedTuple):
    op: Op
    kind: Kind
    name: str


# A cause's code is its place here plus one. 0 is no fault.
CAUSES = (
    Cause("play", "illegal", "bid_above_purse"),
    Cause("play", "illegal", "bid_below_minimum"),
    Cause("play", "illegal", "bid_not_whole"),
    Cause("play", "illegal", "square_not_free"),
    Cause("play", "illegal", "spend_not_boolean"),
    Cause("play", "error", "play_raised"),
    Cause("play", "win_lost", "bid_too_low"),
    Cause("play", "win_lost", "bid_too_high"),
    Cause("play", "win_lost", "wrong_square"),
    Cause("play", "draw_lost", "bid_too_low"),
    Cause("play", "draw_lost", "bid_too_high"),
    Cause("play", "draw_lost", "wrong_square"),
    Cause("outcome", "error", "outcome_raised"),
    Cause("outcome", "wrong_outcome", "wrong_outcome"),
    Cause("price", "error", "price_raised"),
    Cause("price", "wrong_price", "wrong_price"),
)


def code_of(name: str, kind: Kind | None = None) -> np.uint8:
    codes = (at for at, c in enumerate(CAUSES, 1) if c.name == name and kind in (None, c.kind))
    return np.uint8(next(codes))


def why_forfeited(auctions: Auctions, states: Array, decisions: Decisions) -> Array:
    in_order = {
        "play_raised": decisions.bids == RAISED,
        "bid_not_whole": decisions.bids == NOT_A_VALUE,
        "bid_above_purse": decisions.bids > auctions.game.states.mine[states],
        "bid_below_minimum": ~auctions.legal_bid,
        "spend_not_boolean": ~auctions.legal,
    }
    codes = list(map(code_of, in_order))
    return np.select(list(in_order.values()), codes, code_of("square_not_free"))


def why_unsafe(auctions: Auctions, kept: Secured, due: Array) -> Array:
    game, seat = auctions.game, auctions.seat
    paid = auctions._paid(True, False, auctions.bids)  # pyright: ignore[reportPrivateUsage]
    after_paying = np.zeros_like(due)
    for square in range(game.rules.cells):
        move = game.boards.after(seat, auctions.boards, square)
        after_paying = np.maximum(after_paying, game.with_luck(seat).at(move, paid) * (move >= 0))
    too_low = kept.if_lost < due
    too_high = ~too_low & (after_paying < due)
    by_cause = {
        "bid_too_low": too_low,
        "bid_too_high": too_high,
        "wrong_square": ~too_low & ~too_high,
    }
    codes = np.zeros(too_low.shape, np.uint8)
    kinds: dict[Kind, int] = {"win_lost": WIN, "draw_lost": DRAW}
    for kind, guarantee in kinds.items():
        for name, mask in by_cause.items():
            codes += ((due == guarantee) & mask) * code_of(name, kind)
    return codes
