"""The set of purses that reach a goal, for rules under which more money can be worse.

A set is one long integer with a bit for each pair of purses, so a payment is a shift.
"""

from functools import cache, reduce
from itertools import accumulate

from ..rules import Rules, Seat
from .boards import Game
from .ties import WITH_TOKEN, WITHOUT_TOKEN, Plan, tie_plans

Sets = tuple[int, ...]  # by token
and_, or_ = int.__and__, int.__or__


class Bits:
    """Bit `mine + theirs * stride` stands for a pair of purses."""

    def __init__(self, rules: Rules) -> None:
        pot = rules.pot
        self.stride = pot + 1 if rules.payment == "poorman" else 0
        line = (1 << pot + 1) - 1
        if self.stride:
            column = sum(1 << theirs * self.stride for theirs in range(pot + 1))
            mine_is = [column << coins for coins in range(pot + 1)]
            theirs_is = [line << coins * self.stride for coins in range(pot + 1)]
        else:
            mine_is = [1 << coins for coins in range(pot + 1)]
            theirs_is = mine_is[::-1]
        self.all = reduce(or_, mine_is)
        self.i_may_bid = _may_bid(mine_is, rules.min_bid)
        self.they_may_bid = _may_bid(theirs_is, rules.min_bid)
        self.they_may_bid_less = [0, *accumulate(self.they_may_bid, or_)]
        they_have_less = [0, *accumulate(theirs_is, or_)]
        self.richer = reduce(or_, map(and_, mine_is, they_have_less))
        self.level = reduce(or_, map(and_, mine_is, theirs_is))
        self.settle = cache(self._settle)  # both seats and both goals meet the same auctions

    def before_i_pay(self, purses: int, bid: int) -> int:
        return purses << bid

    def before_they_pay(self, purses: int, bid: int) -> int:
        return purses << bid * self.stride if self.stride else purses >> bid

    def _settle(self, plans: tuple[Plan, ...], *enough: int) -> int:
        """The purses with a bid that no reply hurts, given those that are enough afterwards."""
        # Each of these is the set of purses that fall short after the auction has gone that way.
        won, won_tie, won_either, lost, lost_tie = (self.all ^ purses for purses in enough)
        reached = hurt_if_outbid = 0
        for bid in reversed(range(len(self.i_may_bid))):
            beats, ties = self.they_may_bid_less[bid], self.they_may_bid[bid]
            hurt = hurt_if_outbid | beats & self.before_i_pay(won, bid)
            for plan in plans:
                hurt_by_tie = self.before_they_pay(lost_tie, bid) if plan.may_lose else 0
                if plan.may_win:
                    hurt_by_tie |= self.before_i_pay(won_tie, bid)
                    hurt_by_tie |= beats & self.before_i_pay(won_either, bid)
                bidders = self.i_may_bid[bid]
                reached |= bidders ^ bidders & (hurt | ties & hurt_by_tie)
            hurt_if_outbid |= ties & self.before_they_pay(lost, bid)
        return reached


def _may_bid(purse_is: list[int], min_bid: int) -> list[int]:
    affords = list(accumulate(reversed(purse_is), or_))[::-1]
    return [purse_is[0], *affords[1:]] if min_bid else affords


def purse_sets(
    game: Game, bits: Bits, rules: Rules, seat: Seat, lucky: bool, draw_will_do: bool
) -> tuple[list[Sets], list[int]]:
    plans = tie_plans(rules, seat, lucky)

    def finished(winner: Seat | None) -> Sets:
        if winner is None and rules.full_board == "richer":
            purses = bits.richer | (bits.level if draw_will_do else 0)
        else:
            purses = bits.all if winner == seat or (winner is None and draw_will_do) else 0
        return (purses,) * len(plans)

    def auction(own: list[Sets], other: list[Sets]) -> Sets:
        return tuple(
            bits.settle(
                tuple(plans[token]),
                reduce(or_, (move[token] for move in own)),
                reduce(or_, (move[WITHOUT_TOKEN] for move in own)),
                reduce(or_, (move[token] & move[WITHOUT_TOKEN] for move in own)),
                reduce(and_, (move[token] for move in other)),
                reduce(and_, (move[WITH_TOKEN] for move in other)),
            )
            for token in range(len(plans))
        )

    return game.fold(seat, finished, auction)
