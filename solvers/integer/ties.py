"""What a seat must be ready for when the bids are equal."""

from typing import NamedTuple, assert_never

from ..rules import Rules, Seat

# Places in a value kept by token. The winner of a tie always ends without it, the loser with it.
WITHOUT_TOKEN, WITH_TOKEN = 0, -1


class Plan(NamedTuple):
    may_win: bool
    may_lose: bool


WIN_IT, LOSE_IT, EITHER_WAY = Plan(True, False), Plan(False, True), Plan(True, True)


def tie_plans(rules: Rules, seat: Seat, lucky: bool) -> list[list[Plan]]:
    """The plans that the seat may pick from: without the token, then with it if there is one."""
    match rules.ties:
        case "alternate":
            return [[LOSE_IT], [WIN_IT]]
        case "advantage":
            return [[EITHER_WAY], [WIN_IT, LOSE_IT]]
        case "unknown":
            return [[WIN_IT, LOSE_IT] if lucky else [EITHER_WAY]]
        case "x" | "o":
            return [[WIN_IT if seat == rules.favoured else LOSE_IT]]
        case _:
            assert_never(rules.ties)
