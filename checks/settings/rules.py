"""The rules as options, and how large a game bidcheck takes on."""

from msgspec.structs import replace

from ...solvers.rules import Payment, Rules
from ..model.errors import Refusal

DEFAULT_POT, DEFAULT_POT_TO_BANK = 512, 200
MOST_CELLS = 12
LARGEST_POT: dict[Payment, int] = {
    "richman": 16_384,
    "poorman": 300,
    "all-pay-richman": 2_048,
    "all-pay-poorman": 300,
}
MOST_STATES = 2_500_000_000


def as_options(rules: Rules) -> dict[str, object]:
    return {
        "pot": rules.pot,
        "ties": rules.ties,
        "payment": rules.payment,
        "min_bid": rules.min_bid,
        "full_board": rules.full_board,
        "board": f"{rules.rows}x{rules.columns}",
    }


def flags_between(rules: Rules, wanted: Rules) -> list[str]:
    """The options that turn some rules into others."""
    before = as_options(rules)
    # The default pot depends on the payment.
    return [
        f"--{name.replace('_', '-')} {value}"
        for name, value in as_options(wanted).items()
        if value != before[name] or (name == "pot" and rules.to_bank != wanted.to_bank)
    ]


def check_limits(rules: Rules) -> None:
    """Known before anything is solved, so a refusal is quick."""
    board = f"{rules.rows}x{rules.columns}"
    if rules.cells > MOST_CELLS:
        raise Refusal(f"a {board} board has {rules.cells} cells, and the limit is {MOST_CELLS}")
    if rules.pot > LARGEST_POT[rules.payment]:
        raise Refusal(
            f"a pot of {rules.pot:,} is past the limit of {LARGEST_POT[rules.payment]:,} "
            f"under {rules.payment}"
        )
    if most_states(rules) > MOST_STATES:
        smaller = (replace(rules, pot=pot) for pot in range(rules.pot))
        largest = max(other.pot for other in smaller if most_states(other) <= MOST_STATES)
        raise Refusal(
            f"a {board} board with a pot of {rules.pot:,} is past the limit of {MOST_STATES:,} "
            f"states. Under these rules its pot can be {largest:,} at most."
        )


def most_states(rules: Rules) -> int:
    """An upper bound: every way to mark the cells, reachable or not."""
    pot = rules.pot
    purses = (pot + 1) * (pot + 2) // 2 if rules.to_bank else pot + 1
    return 3**rules.cells * purses * (1 + rules.has_token)
