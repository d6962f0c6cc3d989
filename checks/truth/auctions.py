"""The rules of an auction for arrays: every way that it can go once a seat has made its decision.

Outside the solvers they are written here and, in plain Python, in `model/auction.py`.
"""

from typing import NamedTuple, assert_never

import numpy as np

from ...solvers.rules import Rules, Seat
from ..model.terms import Decision
from .boards import NO_BOARD
from .game import SolvedGame
from .results import Array


class Decisions(NamedTuple):
    """Arrays of one shape. What is not a whole number, or not a boolean, is negative."""

    bids: Array
    squares: Array
    spends: Array

    def take(self, rows: Array | slice) -> "Decisions":
        return Decisions(self.bids[rows], self.squares[rows], self.spends[rows])

    def at(self, row: int) -> Decision:
        return Decision.of_codes(*(column.item(row) for column in self))


class Branch(NamedTuple):
    """The replies from `lowest` to `highest`, which lead to the states from `first` to `last`.

    Where the branch is not `open` the states are valid, but mean nothing.
    """

    open: Array
    won: bool  # by the seat that decided
    tied: bool
    lowest: Array
    highest: Array
    first: Array
    last: Array


class Auctions:
    """The boards are open ones of one layer. They, the states and the decisions are broadcast."""

    def __init__(
        self, game: SolvedGame, seat: Seat, boards: Array, states: Array, decisions: Decisions
    ) -> None:
        rules = game.rules
        self.game, self.boards, self.states, self.decisions = game, boards, states, decisions
        self.seat: Seat = seat
        self.mine = mine = game.states.mine[states]
        self._theirs = theirs = game.states.theirs[states]
        self._holds = holds = game.states.holds[states]

        enough = decisions.bids >= lowest_bids(rules, mine)
        self.legal_bid: Array = enough & (decisions.bids <= mine)
        self.legal: Array = self.legal_bid & ((decisions.spends >= 0) | ~chooses(rules, holds))
        self.bids = bids = decisions.bids * self.legal
        self.move: Array = game.boards.after(seat, boards, decisions.squares)

        floor, matched = lowest_bids(rules, theirs), np.minimum(bids, theirs)
        wins, outbid = self.legal & (bids > floor), self.legal & (bids < theirs)
        tie = self.legal & (floor <= bids) & (bids <= theirs)
        may_win, may_lose = _tie_ways(rules, seat, holds == 1, decisions.spends > 0)
        if rules.richer_wins_ties:
            may_win = (mine > theirs) | (mine == theirs) & may_win
            may_lose = (mine < theirs) | (mine == theirs) & may_lose
        self.bid_again: Array = tie & ~(may_win | may_lose)  # if the reply is the same
        self.endless: Array = self.bid_again & (floor == theirs)  # and there is no other reply
        branches = [
            (wins, True, False, floor, matched - (tie & wins)),
            (tie & may_win, True, True, matched, matched),
            (tie & may_lose, False, True, matched, matched),
            (outbid, False, False, matched + outbid, theirs),
        ]
        self.branches = [self._branch(*branch) for branch in branches if branch[0].any()]

        # The square counts only where the bid can win, and a tie of unknown rule need not.
        must_place = wins if rules.ties_unknown else wins | tie & may_win
        self.forfeits: Array = ~self.legal | must_place & (self.move == NO_BOARD)
        # But in a game that is played, a coin settles such a tie.
        self.forfeits_in_play: Array = self.forfeits
        if rules.ties_unknown:
            self.forfeits_in_play = self.forfeits | tie & (self.move == NO_BOARD)

    def _branch(self, open: Array, won: bool, tied: bool, lowest: Array, highest: Array) -> Branch:
        first = self._paid(won, tied, lowest)
        one_state = tied or (won and not self.game.rules.both_pay)
        last = first if one_state else self._paid(won, tied, highest)
        return Branch(open, won, tied, lowest, highest, first, last)

    def _paid(self, won: bool, tied: bool, replies: Array) -> Array:
        """The states once the coins and the token have moved."""
        rules, holds = self.game.rules, self._holds
        i_pay = self.bids if won or rules.both_pay else 0
        they_pay = replies if not won or rules.both_pay else 0
        i_get, they_get = (0, 0) if rules.to_bank else (they_pay, i_pay)
        if rules.ties == "last-winner":
            holds = np.full_like(holds, won)
        elif rules.ties == "last-loser" or (tied and rules.has_token):
            holds = np.full_like(holds, not won)
        mine, theirs = self.mine - i_pay + i_get, self._theirs - they_pay + they_get
        return self.game.states.number(mine, theirs, holds)


def lowest_bids(rules: Rules, purses: Array) -> Array:
    return np.minimum(purses, rules.min_bid)


def chooses(rules: Rules, holds: Array) -> Array:
    """Where the seat may win a tie or concede it, as it likes."""
    return (holds == 1) & (rules.ties == "advantage")


def _tie_ways(rules: Rules, seat: Seat, holds: Array, spends: Array) -> tuple[Array, Array]:
    """Where the seat may win a tie, and where it may lose it. Neither, if it is bid again."""
    always = np.ones_like(holds)  # numpy combines two arrays far faster than an array and `True`
    match rule := rules.level_ties:
        case "x" | "o":
            return (always, ~always) if seat == rules.favoured else (~always, always)
        case "toss" | "unknown":
            return always, always
        case "rebid":
            return ~always, ~always
        case "advantage":
            return ~holds | spends, ~holds | ~spends
        case "alternate" | "last-loser" | "last-winner":
            return holds, ~holds
        case _:
            assert_never(rule)
