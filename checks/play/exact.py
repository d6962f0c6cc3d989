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
from ..model.auction import paid, tie_winners
from ..model.progress import Advance
from ..model.terms import RESULTS, Position
from ..truth.boards import EMPTY_BOARD
from ..truth.game import SolvedGame
from .players import Choice, Player

MOST_STATES_IN_A_LAYER = 1_500_000
Chances = dict[int, int]  # by state, as X sees it


class TooManyLines(Exception):
    """Following them all would take too much memory."""


def exact_rates(
    game: SolvedGame,
    players: dict[Seat, Player],
    seat: Seat,
    starts: list[Position],
    advance: Advance,
) -> dict[str, Fraction]:
    """The seat's chance of each result, and of each side's forfeit, from equally likely starts."""
    rules, boards, mirror = game.rules, game.boards, game.states.as_other_sees.tolist()
    any_bid, any_square = lcm(*range(1, rules.pot + 2)), lcm(*range(1, rules.cells + 1))
    random_bidders = sum(player.random_bids for player in players.values())
    whole = int((2 * any_square * any_bid**random_bidders) ** rules.cells)
    same_as = np.arange(boards.size)
    if all(player.random_squares for player in players.values()):  # a turned board plays alike
        same_as = np.min(boards.symmetries(), axis=0)
    positions = [game.position("X", EMPTY_BOARD, state) for state in range(game.states.size)]

    ends: Counter[str] = Counter()
    layer = {EMPTY_BOARD: {game.states.of(start, "X"): whole for start in starts}}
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
            outcomes = _Outcomes(game)
            for state, x_choice, o_choice in zip(states, x, o, strict=True):
                if x_choice and o_choice:
                    outcomes.add(positions[state], chances[state], {"X": x_choice, "O": o_choice})
                else:
                    for end in forfeit_ends(seat, {"X": x_choice, "O": o_choice}):
                        ends[end] += chances[state]
            for winner, square, after in outcomes:
                child = int(same_as[boards.after(winner, board, square)])
                if boards.is_open[child]:
                    ahead = following.setdefault(child, {})
                    for state, chance in after:
                        ahead[state] = ahead.get(state, 0) + chance
                else:
                    results = game.guarantees(seat)[child].tolist()
                    for state, chance in after:
                        ends[RESULTS[results[state if seat == "X" else mirror[state]]]] += chance
        layer = following
    return {end: Fraction(chance, whole * len(starts)) for end, chance in ends.items()}


def forfeit_ends(seat: Seat, choices: dict[Seat, Choice | None]) -> list[str]:
    """The result for the seat, and who forfeited. If both did, it is a draw."""
    own, other = choices[seat] is None, choices[OTHER[seat]] is None
    return [RESULTS[1 + other - own], *["own_forfeit"] * own, *["other_forfeit"] * other]


class _Outcomes:
    """The chances after one auction, kept as changes along the states as the loser sees them.

    Each coin more that the winner bids leads to the next of those states. Against bids that are
    equally likely, the chance of winning with a bid rises in a straight line and then stays
    level. So a state adds a few changes, however many bids it has.
    """

    def __init__(self, game: SolvedGame) -> None:
        self._game = game
        self._changes: dict[tuple[Seat, tuple[int, ...]], dict[int, list[int]]] = defaultdict(
            lambda: defaultdict(lambda: [0, 0])  # at a state: of the level, and of the slope
        )

    def add(self, position: Position, chance: int, choices: dict[Seat, Choice]) -> None:
        rules, x, o, token = self._game.rules, choices["X"], choices["O"], position.token
        pair = chance // ((x.high - x.low + 1) * (o.high - o.low + 1))
        tie_goes_to = tie_winners(rules, position, choices[token].spend if token else None)
        for winner in SEATS:
            (low, high, squares, _), loser = choices[winner], choices[OTHER[winner]]
            # Each run: the winner's bids, the loser's at the first, the chance there, its slope.
            top, rising = min(high, loser.high), max(low, loser.low + 1)
            runs = [
                (rising, top, loser.low, pair * (rising - loser.low), pair),
                (max(low, loser.high + 1), high, loser.low, pair * (loser.high - loser.low + 1), 0),
            ]
            if winner in tie_goes_to:
                tied = max(low, loser.low)
                runs.append((tied, top, tied, pair // len(tie_goes_to), 0))
            for least, most, losing_bid, level, slope in runs:
                if least <= most:
                    bids = (least, losing_bid) if winner == "X" else (losing_bid, least)
                    first = self._game.states.of(
                        paid(rules, position, *bids, winner), OTHER[winner]
                    )
                    changes, length = self._changes[winner, squares], most - least + 1
                    start, end = changes[first], changes[first + length]
                    start[0] += level
                    start[1] += slope
                    end[0] -= level + slope * length
                    end[1] -= slope

    def __iter__(self) -> Iterator[tuple[Seat, int, list[tuple[int, int]]]]:
        """The winner, its square, and the chance of each state that follows."""
        states = self._game.states
        for (winner, squares), changes in self._changes.items():
            as_x_sees = states.as_other_sees if winner == "X" else states.all
            after: list[tuple[int, int]] = []
            level = slope = 0
            for start, end in pairwise(sorted(changes)):
                level, slope = level + changes[start][0], slope + changes[start][1]
                for state in range(start, end) if level else ():
                    after.append((as_x_sees.item(state), level // len(squares)))
                    level += slope
            for square in squares:
                yield winner, square, after
