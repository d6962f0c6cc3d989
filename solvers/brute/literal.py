"""Every bid against every reply, in plain loops. Tests compare `auction.py` with it."""

from collections.abc import Iterator
from functools import cache

from ..rules import OTHER, Rules, Seat
from .table import DRAW, LOSS, WIN
from .tree import DIGIT, NO_MOVE, Tree

State = tuple[int, int, bool]  # the seat's purse, the other's, and whether it holds the token
Results = tuple[int, ...]  # one for each state


def states(rules: Rules) -> list[State]:
    return [
        (mine, theirs, holds)
        for holds in ([False, True] if rules.has_token else [False])
        for mine in range(rules.pot + 1)
        for theirs in range(rules.pot + 1 - mine)
        if rules.to_bank or mine + theirs == rules.pot
    ]


def guarantees(rules: Rules, tree: Tree, seat: Seat, lucky: bool) -> list[Results]:
    """The seat's guarantee on each board, in each of `states(rules)`."""
    place = {state: at for at, state in enumerate(states(rules))}
    kept = not rules.to_bank

    def bids(purse: int) -> range:
        return range(min(rules.min_bid, purse), purse + 1)

    def finished(board: int, mine: int, theirs: int) -> int:
        if tree.winner[board]:
            return WIN if tree.winner[board] == DIGIT[seat] else LOSS
        if rules.full_board == "draw" or mine == theirs:
            return DRAW
        return WIN if mine > theirs else LOSS

    def wins_a_tie(state: State, spend: bool) -> list[bool]:
        """Whether the seat wins a tie, for each way that it can go. Empty if it is bid again."""
        mine, theirs, holds = state
        if rules.richer_wins_ties and mine != theirs:
            return [mine > theirs]
        return {
            "x": [seat == "X"],
            "o": [seat == "O"],
            "alternate": [holds],
            "last-loser": [holds],
            "last-winner": [holds],
            "advantage": [spend] if holds else [True, False],
            "unknown": [True, False],
            "toss": [True, False],
            "rebid": list[bool](),
        }[rules.level_ties]

    def after(state: State, bid: int, reply: int, won: bool) -> int:
        mine, theirs, holds = state
        i_pay, they_pay = bid * (won or rules.both_pay), reply * (not won or rules.both_pay)
        if rules.ties == "last-winner":
            holds = won
        elif rules.ties == "last-loser" or (rules.has_token and bid == reply):
            holds = not won
        return place[mine - i_pay + they_pay * kept, theirs - they_pay + i_pay * kept, holds]

    def replies(
        state: State, bid: int, spend: bool, move: Results, others: frozenset[Results]
    ) -> Iterator[int]:
        for reply in bids(state[1]):
            results = [
                min(board[after(state, bid, reply, won)] for board in ([move] if won else others))
                for won in (wins_a_tie(state, spend) if reply == bid else [bid > reply])
            ]
            if results:
                yield max(results) if lucky else min(results)

    def guarantee(state: State, own: frozenset[Results], others: frozenset[Results]) -> int:
        secured = {
            bid: max(
                min(replies(state, bid, spend, move, others), default=DRAW)
                for move in own
                for spend in ([True, False] if rules.ties == "advantage" else [True])
            )
            for bid in bids(state[0])
        }
        winning = [bid for bid in secured if secured[bid] == WIN]
        if len(winning) == 1 and winning[0] in bids(state[1]) and not wins_a_tie(state, True):
            return DRAW  # its one winning bid can be tied for ever
        return max(secured.values())

    @cache
    def auction(own: frozenset[Results], others: frozenset[Results]) -> Results:
        return tuple(guarantee(state, own, others) for state in place)

    results: list[Results] = [()] * tree.size
    for board in reversed(range(tree.size)):
        if tree.is_open[board]:
            own, others = (
                frozenset(results[int(to)] for to in tree.children[mover][board] if to != NO_MOVE)
                for mover in (seat, OTHER[seat])
            )
            results[board] = auction(own, others)
        else:
            results[board] = tuple(finished(board, mine, theirs) for mine, theirs, _ in place)
    return results
