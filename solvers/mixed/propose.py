"""An auction as a matrix game: X picks a row, O picks a column, and the entry is X's value after.

numba compiles these loops. They stay in one file, since its cache does not notice a change to a
function that is called from another.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numba  # pyright: ignore[reportMissingTypeStubs]
import numpy as np
from numpy.typing import NDArray

from ..rules import Rules

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])
_numba: Any = numba

X_WINS, O_WINS, TOSS, X_CHOOSES, O_CHOOSES, BID_AGAIN = range(6)  # what a tie comes to
CLOSE = 2e-8  # values that differ by less may differ only by their rounding
NEGLIGIBLE = 1e-11  # in the simplex table
SMALLEST_PIVOTS = (1e-8, 1e-6, 1e-10, 1e-12)  # each is tried in turn, if rounding spoils the rounds
RARELY = 2.0**-30  # the weight of a bid that only has to be possible
MOST_ROUNDS = 60


def compiled(function: Function) -> Function:
    return _numba.njit(cache=True, nogil=True, error_model="numpy")(function)


def propose(
    rules: Rules, x_won: Array, o_won: Array, x_coins: Array, o_coins: Array, x_holds: Array
) -> tuple[Array, Array]:
    """For some states of one board: X's weights and O's, each by state and bid.

    `x_won` and `o_won` are X's values once that seat has won the auction and taken its best square.
    Their axes are whether X holds the token, X's coins, and the bank's coins.
    """
    x_weights, o_weights = (np.zeros((len(c), int(c.max()) + 1)) for c in (x_coins, o_coins))
    # Whether X holds the token after it wins, after O wins, and after each of them wins a tie.
    outright = {"last-winner": (1, 0), "last-loser": (0, 1)}.get(rules.ties, (x_holds, x_holds))
    tied = (1, 0) if rules.ties == "last-winner" else (0, int(rules.has_token))
    ties = _ties(rules, x_coins, o_coins, x_holds)
    states = np.column_stack(np.broadcast_arrays(x_coins, o_coins, ties, *outright, *tied))
    payment = rules.pot, int(rules.both_pay), int(rules.to_bank), rules.min_bid
    _solve_each(x_won, o_won, states.astype(np.int64), payment, x_weights, o_weights)
    return x_weights, o_weights


def _ties(rules: Rules, x_coins: Array, o_coins: Array, x_holds: Array) -> Array:
    to_the_holder = np.where(x_holds, X_WINS, O_WINS)
    level = {
        "x": X_WINS,
        "o": O_WINS,
        "toss": TOSS,
        "rebid": BID_AGAIN,
        "advantage": np.where(x_holds, X_CHOOSES, O_CHOOSES),
        **dict.fromkeys(("alternate", "last-loser", "last-winner"), to_the_holder),
    }[rules.level_ties]
    by_purse = (x_coins != o_coins) & rules.richer_wins_ties
    return np.where(by_purse, np.where(x_coins > o_coins, X_WINS, O_WINS), level)


@compiled
def _solve_each(
    x_won: Array,
    o_won: Array,
    states: Array,
    payment: tuple[int, int, int, int],
    x_weights: Array,
    o_weights: Array,
) -> None:
    for at in range(len(states)):
        x, o, tie = states[at, 0], states[at, 1], states[at, 2]
        x_least, o_least = min(payment[3], x), min(payment[3], o)
        matrix = _matrix(x_won, o_won, states[at], payment)
        rebids = tie == BID_AGAIN and x_least == o_least  # or else the bids cannot be equal
        _solve(matrix, rebids, x_weights[at, x_least:], o_weights[at, o_least:])


@compiled
def _matrix(x_won: Array, o_won: Array, state: Array, payment: tuple[int, int, int, int]) -> Array:
    x, o, tie, holds_if_x, holds_if_o, holds_if_x_ties, holds_if_o_ties = state
    pot, both_pay, to_bank, min_bid = payment
    x_least, o_least = min(min_bid, x), min(min_bid, o)

    def after(values: Array, holds: int, x_pays: int, o_pays: int) -> float:
        if to_bank:
            return values[holds, x - x_pays, pot - x - o + x_pays + o_pays]
        return values[holds, x - x_pays + o_pays, 0]

    matrix = np.empty((x + 1 - x_least, o + 1 - o_least))
    for bid in range(x_least, x + 1):
        row = matrix[bid - x_least]
        for reply in range(o_least, min(bid, o + 1)):
            row[reply - o_least] = after(x_won, holds_if_x, bid, reply * both_pay)
        for reply in range(max(bid + 1, o_least), o + 1):
            row[reply - o_least] = after(o_won, holds_if_o, bid * both_pay, reply)
        if o_least <= bid <= o:
            won = after(x_won, holds_if_x_ties, bid, bid * both_pay)
            lost = after(o_won, holds_if_o_ties, bid * both_pay, bid)
            by_rule = won, lost, (won + lost) / 2, max(won, lost), min(won, lost), 0.5
            row[bid - o_least] = by_rule[tie]
    return matrix


@compiled
def _useful_bids(matrix: Array) -> tuple[int, int]:
    """How many each seat has. To beat every reply by more is a waste, unless money can hurt."""
    m, n = matrix.shape
    for i in range(n + 1, m):
        for j in range(n):
            if matrix[i, j] > matrix[n, j] + CLOSE:
                return m, n
    for i in range(m):
        for j in range(m + 1, n):
            if matrix[i, j] < matrix[i, m] - CLOSE:
                return m, n
    return min(m, n + 1), min(n, m + 1)


@compiled
def _solve(whole: Array, rebids: bool, x_kept: Array, o_kept: Array) -> None:
    """Rounds of the simplex method, until the best mixes so far secure the same value.

    One round is nearly always enough. If rounding spoils it, the next takes the other seat's view.
    A tie that is bid again is worth this auction's own value, so there each round guesses that.
    """
    m, n = _useful_bids(whole)
    for_x, for_o = np.empty((m, n)), np.empty((n, m))
    for i in range(m):
        for j in range(n):
            for_x[i, j], for_o[j, i] = whole[i, j], 1 - whole[i, j]
    x_gets, o_gets = _one_bid(for_x, rebids, x_kept), _one_bid(for_o, rebids, o_kept)
    for round in range(MOST_ROUNDS):
        if x_gets + o_gets > 1 - CLOSE / 4:
            break
        for i in range(min(m, n) * rebids):
            for_x[i, i], for_o[i, i] = (1 + x_gets - o_gets) / 2, (1 + o_gets - x_gets) / 2
        smallest_pivot = SMALLEST_PIVOTS[round // 2 % len(SMALLEST_PIVOTS)]
        if round % 2:
            x_mix, o_mix = _simplex(for_x, smallest_pivot)
        else:
            o_mix, x_mix = _simplex(for_o, smallest_pivot)
        x_gets = _keep_if_better(for_x, rebids, x_mix, x_kept, x_gets)
        o_gets = _keep_if_better(for_o, rebids, o_mix, o_kept, o_gets)


@compiled
def _simplex(matrix: Array, smallest_pivot: float) -> tuple[Array, Array]:
    """Best mixes of the rows, which want a high entry, and of the columns, at any scale.

    The columns' is the y >= 0 with the largest sum for which (matrix + 1) y <= 1. The rows' is the
    solution of the dual.
    """
    m, n = matrix.shape
    table, line = np.ones((m + 1, n + 1)), np.empty(n + 1)
    for i in range(m):
        for j in range(n):
            table[i, j] += matrix[i, j]
    table[m, :n], table[m, n] = -1, 0
    # The variable of each row and each column. The y come first, and then a slack for each row.
    basic, free = list(range(n, n + m)), list(range(n))
    for _ in range(20 * (m + n)):
        enters, gain = 0, 0.0
        for j in range(n):
            if -table[m, j] > gain:
                enters, gain = j, -table[m, j]
        # Harris's test: of the rows that nearly limit the step, take the largest pivot.
        step, leaves, pivot = np.inf, 0, 0.0
        for i in range(m):
            room = max(table[i, n], 0) + NEGLIGIBLE
            if room < step * table[i, enters] and table[i, enters] > smallest_pivot:
                step = room / table[i, enters]
        for i in range(m):
            if table[i, enters] > pivot and table[i, n] <= step * table[i, enters]:
                leaves, pivot = i, table[i, enters]
        if gain < NEGLIGIBLE or not pivot:
            break
        table[leaves, enters], table[leaves, n] = 1, max(table[leaves, n], 0)
        for j in range(n + 1):
            line[j], table[leaves, j] = table[leaves, j] * (1 / pivot), 0
        table[leaves, enters] = -1  # so that the next loop leaves `line` in this row
        for i in range(m + 1):
            factor, table[i, enters] = table[i, enters], 0
            if factor:
                for j in range(n + 1):
                    table[i, j] -= factor * line[j]
        basic[leaves], free[enters] = free[enters], basic[leaves]
    rows, columns = np.zeros(m), np.zeros(n)
    for i in range(m):
        if basic[i] < n:
            columns[basic[i]] = max(table[i, n], 0)
    for j in range(n):
        if free[j] >= n:
            rows[free[j] - n] = max(table[m, j], 0)
    return rows, columns


@compiled
def _keep_if_better(matrix: Array, rebids: bool, mix: Array, kept: Array, to_beat: float) -> float:
    """Returns what the kept mix secures."""
    m, n = matrix.shape
    totals, weights = np.zeros(n), np.zeros(n)
    for i in range(m):
        left_out, weight = i if rebids else -1, mix[i]
        for j in range(n if weight else 0):
            totals[j] += weight * (j != left_out) * matrix[i, j]
            weights[j] += weight * (j != left_out)
    secured = 1.0
    for j in range(n):
        secured = min(secured, totals[j] / weights[j] if weights[j] else 0.5 * rebids)
    for i in range(m if secured > to_beat else 0):
        kept[i] = mix[i]
    return max(secured, to_beat)


@compiled
def _one_bid(matrix: Array, rebids: bool, kept: Array) -> float:
    """Keeps the single bid that secures most, and returns that.

    If ties are bid again, it may rarely make a second bid that punishes a tie with the first. The
    rarer the better, so such a value is only approached, and the rounds would crawl towards it.
    """
    m, n = matrix.shape
    secured, first, second = -1.0, 0, 0
    for i in range(m):
        ties = rebids and i < n
        least, punishes = 0.5 if ties else 1.0, i  # ties without end are a draw
        for other in range(m * ties):
            if other != i and matrix[other, i] > least:
                least, punishes = matrix[other, i], other
        for j in range(n - 1, -1, -1):
            least = least if ties and j == i else min(least, matrix[i, j])
            if least <= secured:
                break
        if least > secured:
            secured, first, second = least, i, punishes
    kept[second] = RARELY
    kept[first] = 1
    return secured
