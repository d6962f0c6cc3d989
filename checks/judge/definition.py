"""What it is for an answer to be right, one state and one reply at a time.

A decision secures the least that the seat is guaranteed after any reply. It is safe if that is no
less than its guarantee before. `fast.py` and `grading.py` work out the same for arrays, and every
audit holds them to this file.
"""

import re
from collections.abc import Callable
from enum import IntEnum
from fractions import Fraction
from functools import cache

from ...solvers.rules import OTHER, Rules, Seat
from ..model.auction import free_squares, is_legal, legal_bids, marked, ways
from ..model.terms import DRAW, FORFEIT, RESULTS, Decision, Position

# The seat's guarantee in a position. If lucky, every tie of unknown rule goes its way.
Guarantee = Callable[[Position, Seat, bool], int]


class Grade(IntEnum):
    """Higher is worse. An illegal decision and an error are equally bad."""

    UNASKED = 0
    RIGHT = 1
    NOT_JUDGED = 2  # safe or not, depending on the unknown tie rule
    SECURES_DRAW = 3
    SECURES_LOSS = 4
    WRONG_CLAIM = 5
    FORFEITS = 6


FAULTY = Grade.SECURES_DRAW  # this, and every worse grade


class PlainJudge:
    """It remembers what `guarantee` says, so that must not change while the judge is in use."""

    def __init__(self, rules: Rules, guarantee: Guarantee) -> None:
        self._rules, self._guarantee = rules, guarantee
        self._after = cache(self._after_the_mark)  # many replies lead to the same position

    def secures(self, position: Position, seat: Seat, decision: Decision, lucky: bool) -> int:
        rules = self._rules
        if not is_legal(rules, position, seat, decision):
            return FORFEIT

        def result(winner: Seat, paid: Position) -> int:
            return self._after(paid, seat, decision.square if winner == seat else None, lucky)

        of_the_ways = max if lucky and rules.ties_unknown else min
        replies = legal_bids(rules, position.purses(seat)[1])
        by_reply = (ways(rules, position, seat, decision, reply) for reply in replies)
        # A tie that is bid again has no way to go. If every reply is one, the game is a draw.
        results = (of_the_ways(result(*way) for way in some) for some in by_reply if some)
        return min(results, default=DRAW)

    def grade(self, position: Position, seat: Seat, decision: Decision) -> Grade:
        """Under an unknown tie rule a decision is at fault only if no luck would save it."""
        at_best = self.secures(position, seat, decision, lucky=True)
        if at_best == FORFEIT:
            return Grade.FORFEITS
        if at_best < self._guarantee(position, seat, False):
            return Grade.SECURES_DRAW if at_best == DRAW else Grade.SECURES_LOSS
        if self._rules.ties_unknown:
            at_worst = self.secures(position, seat, decision, lucky=False)
            if at_worst < self._guarantee(position, seat, True):
                return Grade.NOT_JUDGED
        return Grade.RIGHT

    def _after_the_mark(self, paid: Position, seat: Seat, square: int | None, lucky: bool) -> int:
        """The seat takes the square. With none, the other seat takes its best."""
        free, later = free_squares(paid.board), self._guarantee
        if square is None:
            return min(later(marked(paid, OTHER[seat], at), seat, lucky) for at in free)
        return later(marked(paid, seat, square), seat, lucky) if square in free else FORFEIT


def is_outcome(claim: object, guarantee: Guarantee, position: Position, seat: Seat) -> bool:
    """Under an unknown tie rule, any outcome that some luck with ties would give."""
    return claim in RESULTS[guarantee(position, seat, False) : guarantee(position, seat, True) + 1]


_FRACTION = re.compile(r"\s*(\d{1,2000})\s*(?:/\s*(0*[1-9]\d{0,2000})\s*)?", re.ASCII)
_DECIMAL = re.compile(r"\s*\d*\.\d{1,400}\s*", re.ASCII)
# One step of either recurrence takes fewer operations than this, each rounds a share by 2^-53 at
# most, and no step enlarges an earlier error.
ROUNDINGS_FOR_A_MARK = 8


def is_price(claim: object, price: Fraction, cells: int) -> bool:
    """A fraction must be exact. A float may be off by what double precision can round away."""
    if isinstance(claim, str):
        if fraction := _FRACTION.fullmatch(claim):
            return Fraction(int(fraction[1]), int(fraction[2] or 1)) == price
        claim = float(claim) if _DECIMAL.fullmatch(claim) else None
    if isinstance(claim, bool) or not isinstance(claim, int | float) or not abs(claim) < 2:
        return False
    return abs(Fraction(claim) - price) <= Fraction(ROUNDINGS_FOR_A_MARK * cells, 2**53)
