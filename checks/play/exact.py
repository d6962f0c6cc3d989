"""A match's rates as fractions: every line of play, weighed by its chance.

A chance is a whole number here, out of a total so large that no division rounds.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise, product
from math import lcm

import numpy as np

from ...solvers.rules import OTHER, Seat
from ..model.auction import paid, tie_winners
from ..model.progress import Advance
from ..model.terms import RESULTS, Position
from ..truth.boards import EMPTY_BOARD
from ..truth.game import SolvedGame
from .players import Choice, Choices, MustSample, Player

ENDS = ("win", "draw", "loss", "own_forfeit", "other_forfeit")
MOST_STATES_IN_A_LAYER = 1_500_000  # more would take too much memory
Chances = dict[int, int]  # by state, as X sees it


def exact_rates(
    game: SolvedGame,
    players: dict[Seat, Player],
    seat: Seat,
    starts: list[Position],
    advance: Advance,
) -> dict[str, Fraction]:
    """The seat's chance of each result, and of each side's forfeit, from equally likely starts."""
    rules, boards, mirror = game.rules, game.boards, game.states.as_other_sees.tolist()
    any_bid = lcm(*range(1, (rules.pot + 2) * (1 + rules.rebids)))
    any_square = lcm(*range(1, rules.cells + 1))
    random_bidders = sum(player.random_bids for player in players.values())
    whole = int((2 * any_square * any_bid ** max(random_bidders, rules.rebids)) ** rules.cells)
    work_for_a_state = 1 + rules.pot // 8 * (rules.both_pay and random_bidders > 0)
    same_as = np.arange(boards.size)
    if all(player.random_squares for player in players.values()):  # a turned board plays alike
        same_as = np.min(boards.symmetries(), axis=0)
    positions = [game.position("X", EMPTY_BOARD, state) for state in range(game.states.size)]

    ends: Counter[str] = Counter()
    layer = {EMPTY_BOARD: {game.states.of(start, "X"): whole for start in starts}}
    while layer:
        following: dict[int, Chances] = {}
        if sum(map(len, layer.values())) * work_for_a_state > MOST_STATES_IN_A_LAYER:
            raise MustSample("since there are too many lines of play to follow")
        while layer:
            board, chances = layer.popitem()
            advance(len(chances))
            states = list(chances)
            x = players["X"].choices("X", board, states)
            o = players["O"].choices("O", board, [mirror[state] for state in states])
            outcomes = _Outcomes(game)
            for state, x_choice, o_choice in zip(states, x, o, strict=True):
                if x_choice and o_choice:
                    ends["draw"] += outcomes.add(
                        positions[state], chances[state], x_choice, o_choice
                    )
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
                    results = game.guarantees[seat][child].tolist()
                    for state, chance in after:
                        ends[RESULTS[results[state if seat == "X" else mirror[state]]]] += chance
        layer = following
    return {end: Fraction(ends[end], whole * len(starts)) for end in ENDS}


def forfeit_ends(seat: Seat, choices: dict[Seat, Choices]) -> list[str]:
    """The result for the seat, and who forfeited. If both did, it is a draw."""
    own, other = not choices[seat], not choices[OTHER[seat]]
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

    def add(self, position: Position, chance: int, x: Choices, o: Choices) -> int:
        """Returns the chance of ties without end. Other ties that are bid again drop out."""
        token = position.token
        spend = (x if token == "X" else o)[0].spend if token else None
        tie_goes_to = tie_winners(self._game.rules, position, spend)
        pairs = 0
        for one, other in product(x, o):
            pairs += (one.high - one.low + 1) * (other.high - other.low + 1)
            if not tie_goes_to:
                pairs -= max(min(one.high, other.high) - max(one.low, other.low) + 1, 0)
        for one, other in product(x, o) if pairs else ():
            self._add_wins(position, chance // pairs, "X", one, other, tie_goes_to)
            self._add_wins(position, chance // pairs, "O", other, one, tie_goes_to)
        return 0 if pairs else chance

    def _add_wins(
        self,
        position: Position,
        pair: int,
        winner: Seat,
        own: Choice,
        loser: Choice,
        tie_goes_to: tuple[Seat, ...],
    ) -> None:
        """`pair` is the chance of each pair of bids."""
        rules, low, high = self._game.rules, own.low, own.high
        # Each run: the winner's bids, the loser's at the first, the chance there, and its slope.
        runs: list[tuple[int, int, int, int, int]] = []
        # A losing bid that is paid changes the state, so each is then taken by itself.
        step = 1 if rules.both_pay else loser.high - loser.low + 1
        for first in range(loser.low, min(loser.high, high) + 1, step):
            last = first + step - 1
            top, rising, tied = min(high, last), max(low, first + 1), max(low, first)
            runs.append((rising, top, first, pair * (rising - first), pair))
            runs.append((max(low, last + 1), high, first, pair * step, 0))
            if winner in tie_goes_to:
                runs.append((tied, top, tied, pair // len(tie_goes_to), 0))
        for least, most, losing_bid, level, slope in runs:
            if least <= most:
                bids = (least, losing_bid) if winner == "X" else (losing_bid, least)
                state = self._game.states.of(paid(rules, position, *bids, winner), OTHER[winner])
                changes, length = self._changes[winner, own.squares], most - least + 1
                start, end = changes[state], changes[state + length]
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
