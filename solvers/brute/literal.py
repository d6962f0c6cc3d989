"""Every bid against every reply, literally: the witness of `auction.py`, for small pots."""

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
        if rules.payment == "poorman" or mine + theirs == rules.pot
    ]


def guarantees(rules: Rules, tree: Tree, seat: Seat, lucky: bool) -> list[Results]:
    """The seat's guarantee on each board, in each of `states(rules)`."""
    place = {state: at for at, state in enumerate(states(rules))}
    kept = rules.payment == "richman"

    def bids(purse: int) -> range:
        return range(min(rules.min_bid, purse), purse + 1)

    def finished(board: int, mine: int, theirs: int) -> int:
        if tree.winner[board]:
            return WIN if tree.winner[board] == DIGIT[seat] else LOSS
        if rules.full_board == "draw" or mine == theirs:
            return DRAW
        return WIN if mine > theirs else LOSS

    def replies(
        state: State, bid: int, spend: bool, move: Results, others: frozenset[Results]
    ) -> Iterator[int]:
        mine, theirs, holds = state

        def win(token: bool) -> int:
            return move[place[mine - bid, theirs + bid * kept, token]]

        def lose(reply: int, token: bool) -> int:
            return min(other[place[mine + reply * kept, theirs - reply, token]] for other in others)

        for reply in bids(theirs):
            if reply != bid:
                yield win(holds) if bid > reply else lose(reply, holds)
            elif rules.ties == "unknown":
                yield (max if lucky else min)(win(False), lose(reply, False))
            elif rules.ties == "alternate":
                yield win(False) if holds else lose(reply, True)
            elif rules.ties == "advantage" and holds:
                yield win(False) if spend else lose(reply, True)
            elif rules.ties == "advantage":
                yield min(win(False), lose(reply, True))
            elif rules.ties in ("x", "o"):
                yield win(False) if seat == rules.favoured else lose(reply, False)
            else:
                raise ValueError(f"there is no tie rule {rules.ties}")

    @cache
    def auction(own: frozenset[Results], others: frozenset[Results]) -> Results:
        return tuple(
            max(
                min(replies(state, bid, spend, move, others))
                for bid in bids(state[0])
                for move in own
                for spend in ([True, False] if rules.ties == "advantage" else [True])
            )
            for state in place
        )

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
