"""Between the solvers' numbered states and the stakes and token holders that people speak of."""

import numpy as np

from ..solvers.brute.solve import Solution
from ..solvers.brute.table import Array
from ..solvers.rules import OTHER, SEATS, Rules, Seat

# Engines are judged against the brute solver's tables, once the cross-check has vouched for them.
Truth = Solution
EMPTY_BOARD = 0


def holders(rules: Rules, only: Seat | None = None) -> tuple[Seat | None, ...]:
    if not rules.has_token:
        return (None,)
    return (only,) if only else SEATS


def holder(truth: Truth, seat: Seat, state: int) -> Seat | None:
    if not truth.rules.has_token:
        return None
    return seat if truth.purses.holds[state] else OTHER[seat]


def coins(truth: Truth, seat: Seat, state: int) -> tuple[int, int]:
    """X's purse and O's, in a state as the seat sees it."""
    mine, theirs = int(truth.purses.mine[state]), int(truth.purses.theirs[state])
    return (mine, theirs) if seat == "X" else (theirs, mine)


def state_of(truth: Truth, seat: Seat, x_coins: int, o_coins: int, token: Seat | None) -> int:
    mine, theirs = (x_coins, o_coins) if seat == "X" else (o_coins, x_coins)
    return truth.purses.number(mine, theirs, int(token == seat))


def by_stake(truth: Truth, seat: Seat, token: Seat | None) -> Array:
    """The seat's state at each stake, with all of the pot in the two purses."""
    stakes = np.arange(truth.rules.pot + 1)
    mine = stakes if seat == "X" else stakes[::-1]
    return truth.purses.number(mine, mine[::-1], np.full_like(mine, token == seat))
