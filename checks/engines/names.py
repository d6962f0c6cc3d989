"""The names that an engine has and bidcheck does not use."""

from ..model.record import LeftOut
from ..model.terms import CLAIM_OPS
from ..model.text import nearest

OURS = ("play", "price", "outcome", "setup", "rules", "stateful", "new_game", "on_auction", "ops")
# `bids` without `place`, and a default export that is a function, as the Node host names it.
UNASKED = ("bids", "default")


def by_likeness(unused: list[str]) -> LeftOut:
    """One such as `Price` or `get_price` may be meant to be asked. It may be a helper too, so the
    verdict names it, and nothing is refused."""
    left_out: LeftOut = {}
    for name in unused:
        word = name.lower()
        is_similar = word in UNASKED or word.endswith(CLAIM_OPS) or nearest(word, OURS)
        left_out.setdefault("similar_name" if is_similar else "unknown_name", []).append(name)
    return left_out
