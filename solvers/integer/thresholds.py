"""The least purse that reaches a goal, at any pot, rounded exactly.

This assumes that more money is never worse. That holds where `Rules.has_thresholds`, since a seat
can then play as if it did not have the extra coins.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from ..rules import Rules, Seat
from .boards import Game
from .ties import TieOption, tie_options, tokens_after

# Under poorman, a least purse for each purse of the other seat. Otherwise just one.
Least = tuple[int, ...]
Need = tuple[Least, ...]  # by token


class After(NamedTuple):
    """What the seat needs once the auction has gone each way and the coins are paid."""

    won: Least
    won_tie: Least
    won_either: Least  # by one square, which is named before the seat knows if it was a tie
    lost: Least
    lost_tie: Least


def thresholds(
    game: Game, rules: Rules, seat: Seat, lucky: bool, draw_will_do: bool
) -> tuple[list[Need], list[int]]:
    pot, never = rules.pot, rules.pot + 1
    poorman = rules.to_bank
    options = tie_options(rules, seat, lucky)
    other_purses = range(pot + 1 if poorman else 1)
    candidates = _poorman_purses if poorman else _richman_purses

    def finished(winner: Seat | None) -> Need:
        if winner is None and rules.full_board == "richer":
            lead = 0 if draw_will_do else 1
            least = [other + lead if poorman else (pot + lead + 1) // 2 for other in other_purses]
        else:
            reached = winner == seat or (winner is None and draw_will_do)
            least = [0 if reached else never for _ in other_purses]
        return (tuple(least),) * len(options)

    @cache
    def settle(token: int, after: After) -> Least:
        return tuple(
            min(never, *candidates(after, options[token], theirs if poorman else pot))
            for theirs in other_purses
        )

    def auction(own: list[Need], other: list[Need]) -> Need:
        need: list[Least] = []
        for token in range(len(options)):
            won, won_tie, lost, lost_tie = tokens_after(rules, token)
            after = After(
                won=_each(min, (move[won] for move in own)),
                won_tie=_each(min, (move[won_tie] for move in own)),
                won_either=_each(min, (_each(max, (move[won], move[won_tie])) for move in own)),
                lost=_each(max, (move[lost] for move in other)),
                lost_tie=_each(max, (move[lost_tie] for move in other)),
            )
            need.append(settle(token, after))
        return tuple(need)

    return game.fold(seat, finished, auction)


def _each(pick: Callable[[tuple[int, ...]], int], needs: Iterable[Least]) -> Least:
    return tuple(map(pick, zip(*needs, strict=True)))


def _richman_purses(after: After, options: list[TieOption], pot: int) -> Iterator[int]:
    won, won_tie, won_either, lost, lost_tie = (least[0] for least in after)

    def with_a_bid(keep: int, reach: int) -> int:
        """The least purse for which some bid >= 1 has purse - bid >= keep, purse + bid >= reach."""
        return max(keep + 1, (keep + reach + 1) // 2)

    yield with_a_bid(won, pot + 1)  # more than the other seat has
    for option in options:
        reach = max(lost - 1, lost_tie if option.may_lose else 0)
        yield max(reach, won_tie if option.may_win else 0)  # a bid of 0
        yield with_a_bid(won_either if option.may_win else won, reach)


def _poorman_purses(after: After, options: list[TieOption], theirs: int) -> Iterator[int]:
    def to_lose(bid: int, option: TieOption) -> int:
        outbid = after.lost[theirs - bid - 1] if bid < theirs else 0
        return max(outbid, after.lost_tie[theirs - bid] if option.may_lose else 0)

    def best_bids(keep: int, option: TieOption) -> Iterator[int]:
        # A higher bid makes winning dearer and losing cheaper: the best is where the two cross.
        bids = range(1, theirs + 1)
        cross = bisect_left(bids, True, key=lambda bid: bid + keep >= to_lose(bid, option))
        for bid in bids[max(cross - 1, 0) : cross + 1]:
            yield max(bid + keep, to_lose(bid, option))

    yield theirs + 1 + after.won[theirs]  # more than the other seat has
    for option in options:
        yield max(to_lose(0, option), after.won_tie[theirs] if option.may_win else 0)  # a bid of 0
        yield from best_bids((after.won_either if option.may_win else after.won)[theirs], option)
