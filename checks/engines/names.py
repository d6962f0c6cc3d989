"""The names that an engine has and bidcheck does not use."""

from difflib import get_close_matches

from ..model.record import LeftOut
from ..model.terms import CLAIM_OPS

OURS = ("play", "price", "outcome", "setup", "rules", "stateful", "new_game", "on_auction", "ops")
ONE_SLIP = 0.8  # how alike difflib finds `price` and the same with one letter wrong


def by_likeness(unused: list[str]) -> LeftOut:
    """One such as `Price` or `get_price` may be meant to be asked. It may be a helper too, so the
    verdict names it, and nothing is refused."""
    left_out: LeftOut = {}
    for name in unused:
        word = name.lower()
        is_similar = word.endswith(CLAIM_OPS) or get_close_matches(word, OURS, 1, ONE_SLIP)
        left_out.setdefault("similar_name" if is_similar else "unknown_name", []).append(name)
    return left_out
