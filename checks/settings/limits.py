"""How large a game bidcheck takes on. Known before anything is solved, so a refusal is quick."""

from ...solvers.rules import Payment, Rules
from ..errors import Refusal

MOST_CELLS = 12
LARGEST_POT: dict[Payment, int] = {"richman": 16_384, "poorman": 300}
MOST_STATES = 2_500_000_000


def check_limits(rules: Rules) -> None:
    board = f"{rules.rows}x{rules.columns}"
    if rules.pot < 0 or min(rules.rows, rules.columns) < 1 or rules.min_bid not in (0, 1):
        raise Refusal("these rules do not describe a game")
    if rules.cells > MOST_CELLS:
        raise Refusal(f"a {board} board has {rules.cells} cells, and the limit is {MOST_CELLS}")
    if rules.pot > LARGEST_POT[rules.payment]:
        raise Refusal(
            f"a pot of {rules.pot:,} is past the limit of {LARGEST_POT[rules.payment]:,} "
            f"under {rules.payment}"
        )
    if _states(rules, rules.pot) > MOST_STATES:
        largest = max(pot for pot in range(rules.pot) if _states(rules, pot) <= MOST_STATES)
        raise Refusal(
            f"a {board} board with a pot of {rules.pot:,} is past the limit of {MOST_STATES:,} "
            f"states. Under these rules its pot can be {largest:,} at most."
        )


def _states(rules: Rules, pot: int) -> int:
    """An upper bound: every way to mark the cells, reachable or not."""
    purses = (pot + 1) * (pot + 2) // 2 if rules.payment == "poorman" else pot + 1
    return 3**rules.cells * purses * (1 + rules.has_token)
