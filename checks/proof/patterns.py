"""What all of an engine's faults have in common, where that points at one mistake."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import numpy as np

from ...solvers.rules import Rules, Seat
from ..judge.definition import Grade, is_price
from ..judge.log import Log
from ..judge.tally import DISTANCES, Tally
from ..model.record import Pattern
from ..model.terms import RESULTS, WIN
from ..model.text import count
from .roots import WrongBoard, root_patterns

# In a smaller pot most states are next to a threshold anyway.
LEAST_POT_FOR_A_BOUNDARY = 32


def patterns(log: Log) -> list[Pattern]:
    of_the_roots = [] if log.plays else root_patterns(log.game, list(_wrong_claims(log)))
    return of_the_roots or _of_the_counts(log.tally(), log.game.rules, log.coverage.seats)


def _wrong_claims(log: Log) -> Iterator[WrongBoard]:
    """One for each board, seat and kind of claim."""
    game = log.game
    for answers in log.read(page for page in log.pages() if page.tally.groups):
        rows = np.arange(len(answers.grades))[answers.worst_rows]
        rows = rows[answers.grades[rows] == Grade.WRONG_CLAIM]
        if not rows.size:
            continue
        seat, op, boards = answers.seat, answers.op, answers.boards[rows]
        one_coin_off = np.isin(game.distances(seat, boards, answers.states[rows]), (-1, 0))
        for board in np.unique(boards).tolist():
            claim = answers[int(rows[boards == board][0])].said()
            if op == "price":
                says = partial(is_price, claim, cells=game.rules.cells)
                yield WrongBoard(op, seat, board, says(Fraction(0)), False, says)
            else:
                near = bool(one_coin_off[boards == board].all())
                yield WrongBoard(op, seat, board, claim == RESULTS[WIN], near)


def _of_the_counts(tally: Tally, rules: Rules, seats: list[Seat]) -> list[Pattern]:
    decisions = {group: size for group, size in tally.groups.items() if group.cause.op == "play"}
    total = sum(decisions.values())
    kinds = {group.cause.kind for group in decisions}
    near = [list(DISTANCES).index(name) for name in ("exactly", "1 short")]
    faulty_seats = {group.seat for group in tally.groups}

    found: list[Pattern] = []
    at_a_price = total > 1 and all(column in near for _, column in tally.spread)
    if at_a_price and kinds <= {"win_lost", "draw_lost"} and rules.pot >= LEAST_POT_FOR_A_BOUNDARY:
        text = (
            "Every mistake is in a state where one coin more or less changes the result. "
            "Look for > in place of >=, or the reverse, or for a bid that is one coin off."
        )
        found.append(Pattern("at_a_price", text))
    if kinds == {"draw_lost"} and total > 1:
        text = (
            "Every mistake throws away a draw, so the engine may not defend. Where it cannot "
            "force a line of its own, it must bid to stop the other's."
        )
        found.append(Pattern("no_defence", text))
    if above := sum(n for group, n in decisions.items() if group.cause.name == "bid_above_purse"):
        text = f"Bids are above the purse in {count(above, 'decision')}."
        text += " Cap each at the engine's coins."
        found.append(Pattern("above_the_purse", text))
    if len(faulty_seats) < len(seats) and tally.groups.total() > 1:
        text = f"Every fault is as {min(faulty_seats)}. Look at where the code for X and O differs."
        found.append(Pattern("one_seat", text))
    return found
