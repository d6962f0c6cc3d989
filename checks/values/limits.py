"""Which values can be worked out. It is known before anything is solved."""

from importlib.util import find_spec

from ...solvers.rules import Payment, Rules
from ..model.errors import Refusal

NO_TIE_RULE = "a value needs a known tie rule, such as toss"
# In the two purses together. Near these a solve takes a few minutes on two cores.
MOST_COINS: dict[Payment, int] = {
    "richman": 2048,
    "poorman": 300,
    "all-pay-richman": 512,
    "all-pay-poorman": 240,
}


def most_coins(rules: Rules) -> int:
    most = MOST_COINS[rules.payment]
    if rules.rebids and rules.both_pay:  # each auction takes several rounds
        most = most * 5 // 6 if rules.to_bank else most * 5 // 8
    return most // 3 if rules.cells > 9 else most


def is_quick(rules: Rules, coins: int) -> bool:
    """Whether it takes seconds, not minutes."""
    return coins <= most_coins(rules) * 5 // 12


def why_no_value(rules: Rules, coins: int) -> str | None:
    """For a state that needs chance, with so many coins in the two purses."""
    if rules.ties_unknown:
        return NO_TIE_RULE
    if coins > (most := most_coins(rules)):
        return f"values are worked out for up to {most:,} coins under these rules, not {coins:,}"
    if not find_spec("numba"):
        return "mixed play needs the extra `mixed`: pip install 'bidcheck[mixed]'"
    return None


def check_value_limits(rules: Rules, coins: int) -> None:
    if reason := why_no_value(rules, coins):
        raise Refusal(reason)


def check_dice_limits(name: str, rules: Rules) -> None:
    """Such an engine is scored by the same checker, even where no state needs chance."""
    if reason := why_no_value(rules, rules.pot):
        raise Refusal(f"{name} shows its dice, but {reason}")
