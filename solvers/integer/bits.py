"""A set of pairs of purses as one long integer, so that a payment is a shift."""

from collections.abc import Iterator
from functools import reduce
from itertools import accumulate

from ..rules import Rules

and_, or_ = int.__and__, int.__or__


class Bits:
    """Bit `mine + theirs * stride` stands for a pair, and each list has one set for each bid.

    Under richman the stride is 0, so 0b110 is the set in which the seat has 1 or 2 coins.
    """

    def __init__(self, rules: Rules) -> None:
        pot = self.pot = rules.pot
        self.stride = pot + 1 if rules.to_bank else 0
        if self.stride:
            theirs_is = [
                (1 << pot + 1 - coins) - 1 << coins * self.stride for coins in range(pot + 1)
            ]
            column = sum(1 << theirs * self.stride for theirs in range(pot + 1))
            self.all = reduce(or_, theirs_is)
            mine_is = [column << coins & self.all for coins in range(pot + 1)]
        else:
            mine_is = [1 << coins for coins in range(pot + 1)]
            theirs_is, self.all = mine_is[::-1], reduce(or_, mine_is)
        self.i_may_bid = _may_bid(mine_is, rules.min_bid)
        self.they_may_bid = _may_bid(theirs_is, rules.min_bid)
        self.they_may_bid_less = [0, *accumulate(self.they_may_bid, or_)]
        they_have_less = [0, *accumulate(theirs_is, or_)]
        self.richer = reduce(or_, map(and_, mine_is, they_have_less))
        self.level = reduce(or_, map(and_, mine_is, theirs_is))

    def before_i_pay(self, purses: int, bid: int) -> int:
        return purses << bid

    def before_they_pay(self, purses: int, bid: int) -> int:
        return purses << bid * self.stride if self.stride else purses >> bid

    def before_lower_replies(self, purses: int) -> Iterator[int]:
        """For each bid: the pairs that come to one of these if both pay, after some lower reply."""
        so_far = 0
        for bid in range(self.pot + 1):
            if self.stride:
                yield so_far << bid
                so_far |= self.they_may_bid[bid] & self.before_they_pay(purses, bid)
            else:
                after_0 = self.they_may_bid[0] & purses << bid if bid else 0
                yield after_0 | self._after_replies(purses, bid, 1, bid - 1)

    def before_higher_replies(self, purses: int) -> list[int]:
        """The same after some higher reply."""
        bids = range(self.pot + 1)
        if not self.stride:
            return [self._after_replies(purses, bid, bid + 1, self.pot) for bid in bids]
        each = (
            self.they_may_bid[reply] & self.before_they_pay(purses, reply) for reply in bids[:0:-1]
        )
        return [so_far << bid for bid, so_far in enumerate([0, *accumulate(each, or_)][::-1])]

    def _after_replies(self, purses: int, bid: int, lowest: int, highest: int) -> int:
        """With a shared pot. Having paid the bid, the seat cannot come to more than the rest."""
        if highest < lowest:
            return 0
        spread, replies = (purses & self.all >> bid) >> lowest, 1
        while replies <= highest - lowest:  # each step doubles the replies that it covers
            step = min(replies, highest - lowest + 1 - replies)
            spread, replies = spread | spread >> step, replies + step
        return spread << bid


def _may_bid(purse_is: list[int], min_bid: int) -> list[int]:
    affords = list(accumulate(reversed(purse_is), or_))[::-1]
    return [purse_is[0], *affords[1:]] if min_bid else affords
