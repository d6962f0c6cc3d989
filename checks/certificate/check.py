"""Checks a certificate for bidding tic-tac-toe: python check.py certificate.json

The game. Before each mark both seats seal a whole bid, and the higher one places. Three in a row
wins. `Rules` below says who pays whom, and how equal bids are settled.

The certificate gives each seat, in every state, a result (0 loss, 1 draw, 2 win) and a decision.
This program solves nothing. It tests that on a finished board the result is the true one, and that
elsewhere the decision is legal and no reply leads to a state with a lower result. Each auction adds
a mark, so by induction each seat can force its result. Where the two results add up to 2, neither
can force more, and so both are exact.

The format. `boards[board][seat]` is `[n, squares]`, and `tables[n]` is a list of runs, each
`[length, result, decision, ...]`, that cover `Rules.states` in order. A decision is
`[bid, place, spend]`: it names the square `squares[place]`, and spends the token on a tie, given
the choice, if `spend` is 1. There are two decisions where a win needs a random choice between them.
"""

import json
import sys
from collections.abc import Iterator
from itertools import groupby, product
from pathlib import Path
from typing import Any

LOSS, DRAW, WIN = 0, 1, 2
OTHER = {"X": "O", "O": "X"}
TOKEN_RULES = ("advantage", "alternate", "last-loser", "last-winner")
PLAIN_RULES = ("o", "x", "toss", "rebid")
TIE_RULES = (*TOKEN_RULES, *PLAIN_RULES, "unknown", *(f"richer,{rule}" for rule in PLAIN_RULES))
PAYMENTS = ("richman", "poorman", "all-pay-richman", "all-pay-poorman")
State = tuple[int, int, bool]  # a seat's coins, the other's, and whether it holds the tie token


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


class Rules:
    def __init__(
        self,
        pot: int,
        ties: str,
        payment: str,
        min_bid: int,
        full_board: str,
        rows: int,
        columns: int,
    ) -> None:
        known = ties in TIE_RULES and payment in PAYMENTS and full_board in ("draw", "richer")
        require(known and min_bid in (0, 1) and pot >= 0 < min(rows, columns), "unknown rules")
        self.pot, self.ties, self.min_bid, self.full_board = pot, ties, min_bid, full_board
        self.to_bank, self.both_pay = payment.endswith("poorman"), payment.startswith("all-pay")
        self.empty = "." * (rows * columns)
        self.lines = [
            [(row + step * down) * columns + column + step * right for step in range(3)]
            for row, column in product(range(rows), range(columns))
            for down, right in ((0, 1), (1, 0), (1, 1), (1, -1))
            if row + 2 * down < rows and 0 <= column + 2 * right < columns
        ]
        self.holdings = [False, True] if ties in TOKEN_RULES else [False]
        # In this order, each coin more that the other seat pays leads to the next state.
        self.states: list[State] = [
            (mine, theirs, holds)
            for holds, mine in product(self.holdings, range(pot + 1))
            for theirs in (range(pot - mine, -1, -1) if self.to_bank else [pot - mine])
        ]
        self.number = {state: at for at, state in enumerate(self.states)}

    def winner(self, board: str) -> str | None:
        lined = (board[a] for a, b, c in self.lines if "." != board[a] == board[b] == board[c])
        return next(lined, None)

    def free(self, board: str) -> list[int]:
        """The squares that can be taken: none once the game is over."""
        return [] if self.winner(board) else [at for at, mark in enumerate(board) if mark == "."]

    def final(self, winner: str | None, seat: str, state: State) -> int:
        if winner:
            return WIN if winner == seat else LOSS
        mine, theirs, _ = state
        return DRAW if self.full_board == "draw" else DRAW + (mine > theirs) - (mine < theirs)

    def wins_a_tie(self, seat: str, state: State, spend: bool) -> list[bool]:
        """Each way that equal bids can go for the seat. None, if they are bid again."""
        mine, theirs, holds = state
        rule = self.ties.removeprefix("richer,")
        if rule != self.ties and mine != theirs:
            return [mine > theirs]
        if rule in ("x", "o"):
            return [rule == seat.lower()]
        if rule == "advantage":  # its holder chooses
            return [spend] if holds else [True, False]
        if rule in TOKEN_RULES:
            return [holds]
        return [] if rule == "rebid" else [True, False]

    def after(self, state: State, bid: int, reply: int, won: bool) -> int:
        """The number of the state once the coins and the token have moved."""
        mine, theirs, holds = state
        i_pay = bid if won or self.both_pay else 0
        they_pay = reply if not won or self.both_pay else 0
        i_get, they_get = (0, 0) if self.to_bank else (they_pay, i_pay)
        if self.ties == "last-winner":
            holds = won
        elif self.ties == "last-loser" or (self.ties in TOKEN_RULES and bid == reply):
            holds = not won
        return self.number[mine - i_pay + i_get, theirs - they_pay + they_get, holds]


def marked(board: str, square: int, mark: str) -> str:
    return board[:square] + mark + board[square + 1 :]


def reachable(rules: Rules) -> set[str]:
    boards, layer = set[str](), {rules.empty}
    while layer:
        boards |= layer
        layer = {
            marked(board, at, mark) for board in layer for at in rules.free(board) for mark in "XO"
        }
    return boards


def secures(
    rules: Rules, seat: str, state: State, bid: int, spend: int, own: bytes, other: bytes
) -> int:
    """The least result over every reply. The last two are the results after each seat's mark."""
    mine, theirs, _ = state
    require(bid in range(min(rules.min_bid, mine), mine + 1), f"a bid of {bid} is not legal")
    lowest = min(rules.min_bid, theirs)
    groups = [(True, lowest, min(bid - 1, theirs)), (False, bid + 1, theirs)]  # won; the replies
    if lowest <= bid <= theirs:
        groups += [(won, bid, bid) for won in rules.wins_a_tie(seat, state, bool(spend))]
    results = b""
    for won, first, last in groups:
        if first <= last:
            start, end = rules.after(state, bid, first, won), rules.after(state, bid, last, won)
            results += (own if won else other)[start : end + 1]
    if not results:  # every reply ties, for ever
        return DRAW
    return LOSS if LOSS in results else DRAW if DRAW in results else WIN


def by_state(rules: Rules, runs: list[Any]) -> Iterator[tuple[State, Any]]:
    return zip(rules.states, (run[1:] for run in runs for _ in range(run[0])), strict=True)


def check_auction(rules: Rules, seat: str, runs: list[Any], own: list[bytes], other: bytes) -> None:
    for state, (result, *decisions) in by_state(rules, runs):
        least = min(secures(rules, seat, state, b, s, own[int(n)], other) for b, n, s in decisions)
        bids = {bid for bid, _, _ in decisions}
        can_be_tied = min(rules.min_bid, state[1]) <= min(bids) <= state[1]
        if len(bids) == 1 and can_be_tied and not rules.wins_a_tie(seat, state, True):
            least = min(least, DRAW)  # a known bid can be tied for ever
        if least < result:
            raise ValueError(f"with {state[0]} coins against {state[1]}, a reply leaves it less")


def check(certificate: Any) -> Iterator[str]:
    """Raises at the first thing that is wrong. Otherwise gives the lines of what is proved."""
    require(certificate["schema"] == 1, "it has another format version")
    rules, tables = Rules(**certificate["rules"]), certificate["tables"]
    boards: dict[str, dict[str, tuple[int, list[int]]]] = certificate["boards"]
    require(set(boards) == reachable(rules), "its boards are not the reachable ones")
    results = [bytes(run[0] for _, run in by_state(rules, runs)) for runs in tables]
    require(all(max(table) <= WIN for table in results), "it has a result that does not exist")

    checked: set[object] = set()  # equal auctions are checked once
    for board, seat in product(sorted(boards, key=lambda board: board.count(".")), "XO"):
        (table, squares), free, winner = boards[board][seat], rules.free(board), rules.winner(board)
        require(set(squares) <= set(free), f"{seat} on {board} names a square that is not free")
        own = tuple(results[boards[marked(board, at, seat)][seat][0]] for at in squares)
        others = frozenset(results[boards[marked(board, at, OTHER[seat])][seat][0]] for at in free)
        if (key := (seat, table, winner, own, others)) in checked:
            continue
        checked.add(key)
        try:
            if free:
                worst = bytes(map(min, zip(*others, strict=True)))
                if (key := (seat, table, own, worst)) not in checked:
                    check_auction(rules, seat, tables[table], list(own), worst)
                    checked.add(key)
            else:
                true = bytes(rules.final(winner, seat, state) for state in rules.states)
                require(results[table] == true, "the game ends otherwise")
        except ValueError as error:
            raise ValueError(f"{seat} on {board}: {error}") from None

    yield f"Rules: {json.dumps(certificate['rules'])}"
    yield f"Each seat can force its result in all {len(boards) * len(rules.states):,} states."
    yield from summary(rules, {b: [results[boards[b][s][0]] for s in "XO"] for b in boards})


def summary(rules: Rules, results: dict[str, list[bytes]]) -> Iterator[str]:
    has_token = len(rules.holdings) > 1
    mirror = [
        rules.number[theirs, mine, holds != has_token] for mine, theirs, holds in rules.states
    ]
    pairs = {(x, o) for x, o in results.values()}
    gaps = {(x, o): sum(x[at] + o[to] != WIN for at, to in enumerate(mirror)) for x, o in pairs}
    apart = {board: count for board, (x, o) in results.items() if (count := gaps[x, o])}
    if apart:
        where = f"{sum(apart.values()):,} states on {len(apart):,} boards, such as {min(apart)}"
        yield f"The two results do not meet in {where}. Everywhere else both are exact."
    else:
        yield "The two results meet in every state, so both are exact."
    x, o = results[rules.empty]
    names = {(WIN, LOSS): "X wins", (DRAW, DRAW): "A draw", (LOSS, WIN): "O wins"}
    for holds in rules.holdings:
        token = f", token with {'X' if holds else 'O'}" if has_token else ""
        yield f"On the empty board{token}, by X's coins:"
        starts = [rules.number[stake, rules.pot - stake, holds] for stake in range(rules.pot + 1)]
        for pair, run in groupby(enumerate(starts), lambda s: (x[s[1]], o[mirror[s[1]]])):
            stakes = [stake for stake, _ in run]
            yield f"  {names.get(pair, 'Not settled')} at stakes {stakes[0]} to {stakes[-1]}."


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("Usage: python check.py certificate.json")
    try:
        print(*check(json.loads(Path(sys.argv[1]).read_bytes())), sep="\n")
    except Exception as error:  # whatever went wrong, nothing is proved
        sys.exit(f"Not proved. {type(error).__name__}: {error}")
