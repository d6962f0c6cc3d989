"""The least purse that reaches a goal, at any pot, rounded exactly.

This assumes that more money is never worse. That holds where `Rules.has_thresholds`, since a seat
can then play as if it did not have the extra coins.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ..rules import Rules, Seat
from .boards import Game
from .ties import Plan, tie_plans, tokens_after

# Under poorman, a least purse for each purse of the other seat. Otherwise just one.
Line = tuple[int, ...]
Need = tuple[Line, ...]  # by token


class After(NamedTuple):
    """What the seat needs once the auction has gone each way and the coins are paid."""

    won: Line
    won_tie: Line
    won_either: Line  # by one square, which is named before the seat knows if it was a tie
    lost: Line
    lost_tie: Line


def thresholds(
    game: Game, rules: Rules, seat: Seat, lucky: bool, draw_will_do: bool
) -> tuple[list[Need], list[int]]:
    pot, never = rules.pot, rules.pot + 1
    poorman = rules.to_bank
    plans = tie_plans(rules, seat, lucky)
    other_purses = range(pot + 1 if poorman else 1)
    options = _poorman_options if poorman else _richman_options
    settled: dict[tuple[int, After], Line] = {}

    def finished(winner: Seat | None) -> Need:
        if winner is None and rules.full_board == "richer":
            lead = 0 if draw_will_do else 1
            line = [theirs + lead if poorman else (pot + lead + 1) // 2 for theirs in other_purses]
        else:
            reached = winner == seat or (winner is None and draw_will_do)
            line = [0 if reached else never for _ in other_purses]
        return (tuple(line),) * len(plans)

    def auction(own: list[Need], other: list[Need]) -> Need:
        need: list[Line] = []
        for token, choices in enumerate(plans):
            won, won_tie, lost, lost_tie = tokens_after(rules, token)
            after = After(
                won=_each(min, (move[won] for move in own)),
                won_tie=_each(min, (move[won_tie] for move in own)),
                won_either=_each(min, (_each(max, (move[won], move[won_tie])) for move in own)),
                lost=_each(max, (move[lost] for move in other)),
                lost_tie=_each(max, (move[lost_tie] for move in other)),
            )
            if (token, after) not in settled:
                settled[token, after] = tuple(
                    min(never, *options(after, choices, theirs if poorman else pot))
                    for theirs in other_purses
                )
            need.append(settled[token, after])
        return tuple(need)

    return game.fold(seat, finished, auction)


def _each(pick: Callable[[tuple[int, ...]], int], lines: Iterable[Line]) -> Line:
    return tuple(map(pick, zip(*lines, strict=True)))


def _richman_options(after: After, plans: list[Plan], pot: int) -> Iterator[int]:
    won, won_tie, won_either, lost, lost_tie = (line[0] for line in after)

    def with_a_bid(keep: int, reach: int) -> int:
        """The least purse for which some bid >= 1 has purse - bid >= keep, purse + bid >= reach."""
        return max(keep + 1, (keep + reach + 1) // 2)

    yield with_a_bid(won, pot + 1)  # more than the other seat has
    for plan in plans:
        reach = max(lost - 1, lost_tie if plan.may_lose else 0)
        yield max(reach, won_tie if plan.may_win else 0)  # a bid of 0
        yield with_a_bid(won_either if plan.may_win else won, reach)


def _poorman_options(after: After, plans: list[Plan], theirs: int) -> Iterator[int]:
    def to_lose(bid: int, plan: Plan) -> int:
        outbid = after.lost[theirs - bid - 1] if bid < theirs else 0
        return max(outbid, after.lost_tie[theirs - bid] if plan.may_lose else 0)

    def best_bids(keep: int, plan: Plan) -> Iterator[int]:
        # A higher bid makes winning dearer and losing cheaper: the best is where the two cross.
        bids = range(1, theirs + 1)
        cross = bisect_left(bids, True, key=lambda bid: bid + keep >= to_lose(bid, plan))
        for bid in bids[max(cross - 1, 0) : cross + 1]:
            yield max(bid + keep, to_lose(bid, plan))

    yield theirs + 1 + after.won[theirs]  # more than the other seat has
    for plan in plans:
        yield max(to_lose(0, plan), after.won_tie[theirs] if plan.may_win else 0)  # a bid of 0
        yield from best_bids((after.won_either if plan.may_win else after.won)[theirs], plan)
