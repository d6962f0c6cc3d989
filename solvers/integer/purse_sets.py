"""The set of purses that reach a goal. It does not assume that more money is never worse."""

from collections.abc import Iterator
from functools import cache, reduce
from itertools import accumulate
from typing import NamedTuple

from ..rules import Rules, Seat
from .bits import Bits, and_, or_
from .boards import Game
from .ties import BID_AGAIN, TieOption, tie_options, tokens_after

Sets = tuple[int, ...]  # by token


class Failing(NamedTuple):
    """The purses that miss the goal after the auction is paid for, by how it went."""

    moves: frozenset[tuple[int, int]]  # for each own move: after a win, and after a tie won
    lost: int
    lost_tie: int


class Refuted(NamedTuple):
    """For one bid: the purses before the auction with which some reply makes it miss the goal."""

    outbid: int  # by a higher reply
    outright: int  # by a lower reply, whichever square the seat names
    with_tie: int  # by a lower reply or a tie won, whichever square it names
    lost_tie: int


class AuctionSolver:
    def __init__(self, rules: Rules) -> None:
        self.bits, self._rules = Bits(rules), rules
        self.settle = cache(self._settle)  # both seats and both goals meet the same auctions
        self._ties = cache(self._ties_by_bid)

    def _settle(self, options: tuple[TieOption, ...], after: Failing, needs_two_bids: bool) -> int:
        """The purses with a bid that no reply refutes.

        If ties are bid again, a win takes two such bids, or one that cannot be tied.
        """
        bits = self.bits
        by_bid = self._if_both_pay(after) if self._rules.both_pay else self._if_winner_pays(after)
        reached = with_one_bid = 0
        for bid, refuted in enumerate(by_bid):
            for option in options:
                won, lost, again, only_reply = self._ties(option)[bid]
                unsafe = refuted.outbid | refuted.outright
                unsafe |= won & refuted.with_tie | lost & refuted.lost_tie
                safe = bits.i_may_bid[bid] ^ bits.i_may_bid[bid] & unsafe
                if needs_two_bids:
                    safe ^= safe & only_reply
                    is_a_second = safe & with_one_bid
                    with_one_bid |= safe
                    safe = safe ^ safe & again | is_a_second
                reached |= safe
        return reached

    def _ties_by_bid(self, option: TieOption) -> list[tuple[int, int, int, int]]:
        """By bid: the purses with which a tie may be won, lost, bid again, or the only reply."""
        bits, by_purse = self.bits, self._rules.richer_wins_ties
        level, richer = (bits.level, bits.richer) if by_purse else (bits.all, 0)
        won = richer | level * option.may_win
        lost = bits.all ^ richer ^ level | level * option.may_lose
        again = level * (option == BID_AGAIN)
        others = map(or_, bits.they_may_bid_less, [*bits.they_may_bid[1:], 0])
        return [
            (ties & won, ties & lost, ties & again, ties & again & ~other)
            for ties, other in zip(bits.they_may_bid, others, strict=False)
        ]

    def _if_winner_pays(self, failing: Failing) -> Iterator[Refuted]:
        bits = self.bits
        won, won_tie = (reduce(and_, part) for part in zip(*failing.moves, strict=True))
        won_either = reduce(and_, (outright | tie for outright, tie in failing.moves))
        replies = enumerate(bits.they_may_bid)
        paid = [bits.before_they_pay(failing.lost, reply) & legal for reply, legal in replies]
        outbid = [0, *accumulate(paid[:0:-1], or_)][::-1]
        for bid, beats in enumerate(bits.they_may_bid_less[:-1]):
            outright = beats & bits.before_i_pay(won, bid)
            with_tie = bits.before_i_pay(won_tie, bid)
            if won_either != won_tie:
                with_tie |= beats & bits.before_i_pay(won_either, bid)
            lost_tie = paid[bid]
            if failing.lost_tie != failing.lost:
                lost_tie = bits.before_they_pay(failing.lost_tie, bid)
            yield Refuted(outbid[bid], outright, with_tie, lost_tie)

    def _if_both_pay(self, failing: Failing) -> Iterator[Refuted]:
        bits = self.bits

        def before_a_tie(purses: int, bid: int) -> int:
            return bits.before_i_pay(bits.before_they_pay(purses, bid), bid)

        by_move = zip(*(bits.before_lower_replies(won) for won, _ in failing.moves), strict=True)
        outbid = bits.before_higher_replies(failing.lost)
        for bid, lower in enumerate(by_move):
            tied = (before_a_tie(won_tie, bid) for _, won_tie in failing.moves)
            with_tie = reduce(and_, map(or_, lower, tied))
            lost_tie = before_a_tie(failing.lost_tie, bid)
            yield Refuted(outbid[bid], reduce(and_, lower), with_tie, lost_tie)


def purse_sets(
    game: Game, auctions: AuctionSolver, rules: Rules, seat: Seat, lucky: bool, draw_will_do: bool
) -> tuple[list[Sets], list[int]]:
    options, bits = tie_options(rules, seat, lucky), auctions.bits

    def finished(winner: Seat | None) -> Sets:
        if winner is None and rules.full_board == "richer":
            purses = bits.richer | (bits.level if draw_will_do else 0)
        else:
            purses = bits.all if winner == seat or (winner is None and draw_will_do) else 0
        return (purses,) * len(options)

    def settle(token: int, own: list[Sets], other: list[Sets]) -> int:
        won, won_tie, *if_lost = tokens_after(rules, token)
        moves = {(bits.all ^ move[won], bits.all ^ move[won_tie]) for move in own}
        # Drop a move if another one fails with only a subset of its purses.
        useful = (m for m in moves if not any(n != m == tuple(map(or_, m, n)) for n in moves))
        lost, lost_tie = (bits.all ^ reduce(and_, (move[at] for move in other)) for at in if_lost)
        failing = Failing(frozenset(useful), lost, lost_tie)
        return auctions.settle(tuple(options[token]), failing, rules.rebids and not draw_will_do)

    def auction(own: list[Sets], other: list[Sets]) -> Sets:
        return tuple(settle(token, own, other) for token in range(len(options)))

    return game.fold(seat, finished, auction)
