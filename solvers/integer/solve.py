"""The integer solver: the plainest of its three recursions that the rules allow."""

from dataclasses import dataclass
from functools import lru_cache

from ..rules import SEATS, Rules, Seat
from .boards import Game
from .prices import Quotes, least_purse, quote
from .purse_sets import AuctionSolver, Sets, purse_sets
from .thresholds import Need, thresholds

Goal = tuple[Seat, bool, bool]  # seat, lucky, draw_will_do


@dataclass(frozen=True)
class Solution:
    """It has `least_purses` where prices decide every state, and `by_goal` elsewhere."""

    boards: list[str]
    whole_pot: int  # a pot at which no halving rounds, and so the unit of the quotes
    quotes: dict[Seat, Quotes]
    least_purses: dict[Seat, list[int]]
    # The different thresholds (or sets of purses), and for each board the index of its own.
    by_goal: dict[Goal, tuple[list[Need] | list[Sets], list[int]]]


@lru_cache(1)  # `at_pot` solves the same boards at many pots
def _boards_and_prices(plain: Rules) -> tuple[Game, dict[Seat, Quotes]]:
    game = Game(plain)
    return game, {seat: quote(game, seat, plain.pot) for seat in SEATS}


def solve(rules: Rules) -> Solution:
    pot = rules.pot if rules.priced else 2**rules.cells
    game, quotes = _boards_and_prices(
        Rules(pot, rows=rules.rows, columns=rules.columns, lines=rules.lines)
    )
    solution = Solution(game.boards, pot, quotes, {}, {})
    goals: list[Goal] = [(*view, draws) for view in rules.views for draws in (False, True)]
    if rules.priced:
        for seat in SEATS:
            wins_ties = rules.ties == seat.lower()
            least = [least_purse(price, pot, wins_ties) for price in quotes[seat].prices]
            solution.least_purses[seat] = least
    elif rules.has_thresholds:
        solution.by_goal.update({goal: thresholds(game, rules, *goal) for goal in goals})
    else:
        auctions = AuctionSolver(rules)
        for goal in goals:
            solution.by_goal[goal] = purse_sets(game, auctions, rules, *goal)
    return solution
