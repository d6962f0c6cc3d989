"""Which values can be worked out. It is known before anything is solved."""

from functools import cache
from importlib import import_module

from ...solvers.rules import Payment, Rules
from ..model.auction import chooser
from ..model.errors import Refusal
from ..model.text import one_line

NO_TIE_RULE = "a value needs a known tie rule, such as toss"
TAKES_A_WHILE = "it takes a while, so it waits for an audit with --strength"
# In the two purses together. Near these a solve takes minutes on two cores.
MOST_COINS: dict[Payment, int] = {
    "richman": 2048,
    "poorman": 300,
    "all-pay-richman": 512,
    "all-pay-poorman": 240,
}
MOST_COINS_WITH_REBIDS = MOST_COINS | {"all-pay-richman": 320, "all-pay-poorman": 200}


def most_coins(rules: Rules) -> int:
    most = (MOST_COINS_WITH_REBIDS if rules.rebids else MOST_COINS)[rules.payment]
    return most // 3 if rules.cells > 9 else most


def is_quick(rules: Rules, coins: int) -> bool:
    """Whether it takes seconds. Time grows with about the fourth power of the coins."""
    return coins <= most_coins(rules) * 5 // 12


def why_no_value(rules: Rules, coins: int, may_wait: bool = True) -> str | None:
    """For a state that needs chance, with so many coins in the two purses."""
    if rules.ties_unknown:
        return NO_TIE_RULE
    if coins > (most := most_coins(rules)):
        return f"values are worked out for up to {most:,} coins under these rules, not {coins:,}"
    if not (may_wait or is_quick(rules, coins)):
        return TAKES_A_WHILE
    return why_no_checker()


@cache
def why_no_checker() -> str | None:
    try:
        import_module(".checker", __package__)
    except (ImportError, RuntimeError) as error:  # the second, if numba has nowhere for its cache
        cause = one_line(str(error))
        return f"mixed play needs the extra bidcheck[mixed]. Run: pip install numba ({cause})"
    return None


def check_dice_limits(name: str, rules: Rules) -> None:
    """Such an engine is scored by the same checker, even where no state needs chance."""
    reason = why_no_value(rules, rules.pot)
    if chooser(rules, "X") and rules.min_bid:
        reason = "then it cannot concede a tie, as best play with a minimum bid sometimes must"
    if reason:
        raise Refusal(f"{name} has `bids` and `place`, but {reason}")
