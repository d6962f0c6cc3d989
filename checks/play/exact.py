"""A match's rates as fractions: every line of play, weighed by its chance.

A chance is a whole number here, out of a total so large that no division rounds.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from math import lcm

import numpy as np

from ...solvers.rules import OTHER, SEATS, Seat
from ..progress import Advance
from ..proof.referee import tie_winners
from ..report.record import RESULTS
from ..states import EMPTY_BOARD, Truth, holder
from ..symmetry import symmetries
from .players import Choice, Player

MOST_STATES_IN_A_LAYER = 1_500_000
Chances = dict[int, int]  # by state, as X sees it


class TooManyLines(Exception):
    """Following them all would take too much memory."""


def exact_rates(
    truth: Truth, players: dict[Seat, Player], seat: Seat, starts: list[int], advance: Advance
) -> dict[str, Fraction]:
    """The seat's chance of each result, and of each side's forfeit, from equally likely starts."""
    rules, tree, mirror = truth.rules, truth.tree, truth.purses.as_other_sees.tolist()
    any_bid, any_square = lcm(*range(1, rules.pot + 2)), lcm(*range(1, rules.cells + 1))
    random_bidders = sum(player.random_bids for player in players.values())
    whole = (2 * any_square * any_bid**random_bidders) ** rules.cells
    same_as = np.arange(tree.size)
    if all(player.random_squares for player in players.values()):  # a turned board plays alike
        same_as = np.min(symmetries(truth), axis=0)

    ends: Counter[str] = Counter()
    layer: dict[int, Chances] = {EMPTY_BOARD: dict.fromkeys(starts, int(whole))}
    while layer:
        following: dict[int, Chances] = {}
        if sum(map(len, layer.values())) > MOST_STATES_IN_A_LAYER:
            raise TooManyLines
        while layer:
            board, chances = layer.popitem()
            advance(len(chances))
            states = list(chances)
            x = players["X"].choices("X", board, states)
            o = players["O"].choices("O", board, [mirror[state] for state in states])
            auction = _Auction(truth)
            for state, x_choice, o_choice in zip(states, x, o, strict=True):
                if x_choice and o_choice:
                    auction.hold(state, chances[state], {"X": x_choice, "O": o_choice})
                else:
                    for end in forfeit_ends(seat, {"X": x_choice, "O": o_choice}):
                        ends[end] += chances[state]
            for winner, square, after in auction.outcomes():
                child = int(same_as[tree.children[winner][board, square]])
                if tree.is_open[child]:
                    ahead = following.setdefault(child, {})
                    for state, chance in after:
                        ahead[state] = ahead.get(state, 0) + chance
                else:
                    results = truth.guarantees(seat)[child].tolist()
                    for state, chance in after:
                        ends[RESULTS[results[state if seat == "X" else mirror[state]]]] += chance
        layer = following
    return {end: Fraction(chance, whole * len(starts)) for end, chance in ends.items()}


def forfeit_ends(seat: Seat, choices: dict[Seat, Choice | None]) -> list[str]:
    """The result for the seat, and who forfeited. If both did, it is a draw."""
    own, other = choices[seat] is None, choices[OTHER[seat]] is None
    return [RESULTS[1 + other - own], *["own_forfeit"] * own, *["other_forfeit"] * other]


class _Auction:
    """Chances after one auction, kept as changes along the winner's purse.

    Against bids that are equally likely, the chance of winning with a bid rises in a straight
    line and then stays level. So a state adds a few changes, however many bids it has.
    """

    def __init__(self, truth: Truth) -> None:
        self._truth = truth
        self._changes: dict[tuple[Seat, tuple[int, ...]], dict[int, list[int]]] = defaultdict(
            lambda: defaultdict(lambda: [0, 0])  # at a place: of the level, and of the slope
        )

    def hold(self, state: int, chance: int, choices: dict[Seat, Choice]) -> None:
        truth, purses = self._truth, self._truth.purses
        x, o = choices["X"], choices["O"]
        pair = chance // ((x.high - x.low + 1) * (o.high - o.low + 1))
        token = holder(truth, "X", state)
        tie_goes_to = tie_winners(truth.rules, token, choices[token].spend if token else None)
        for seat in SEATS:
            (low, high, squares, _), other = choices[seat], choices[OTHER[seat]]
            if high < other.low:
                continue
            place = purses.rank.item(state if seat == "X" else purses.as_other_sees.item(state))
            # Each line: its place at a bid of 0, its bids, its chance at the highest, its slope.
            top = min(high, other.high)
            lines = [
                (place, max(low, other.low + 1), top, pair * (top - other.low), -pair),
                (place, max(low, other.high + 1), high, pair * (other.high - other.low + 1), 0),
            ]
            if seat in tie_goes_to:
                share = pair // len(tie_goes_to)
                lines.append((place % purses.pairs, max(low, other.low), top, share, 0))
            for unpaid, least, most, level, slope in lines:
                if least <= most:
                    changes = self._changes[seat, squares]
                    start, end = changes[unpaid - most], changes[unpaid - least + 1]
                    start[0] += level
                    start[1] += slope
                    end[0] -= level + slope * (most - least + 1)
                    end[1] -= slope

    def outcomes(self) -> Iterator[tuple[Seat, int, list[tuple[int, int]]]]:
        """The winner, its square, and the chance of each state that follows."""
        purses = self._truth.purses
        for (seat, squares), changes in self._changes.items():
            states = purses.by_mine if seat == "X" else purses.as_other_sees[purses.by_mine]
            after: list[tuple[int, int]] = []
            level = slope = 0
            for start, end in pairwise(sorted(changes)):
                level, slope = level + changes[start][0], slope + changes[start][1]
                for place in range(start, end) if level else ():
                    after.append((states.item(place), level // len(squares)))
                    level += slope
            for square in squares:
                yield seat, square, after
