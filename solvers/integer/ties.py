"""What a seat must be ready for when the bids are equal, and where the token goes."""

from typing import NamedTuple, assert_never

from ..rules import Rules, Seat

# Places in a value kept by token.
WITHOUT_TOKEN, WITH_TOKEN = 0, -1


class Plan(NamedTuple):
    may_win: bool
    may_lose: bool


WIN_IT, LOSE_IT, EITHER_WAY = Plan(True, False), Plan(False, True), Plan(True, True)
BID_AGAIN = Plan(False, False)


def tie_plans(rules: Rules, seat: Seat, lucky: bool) -> list[list[Plan]]:
    """The plans that the seat may pick from: without the token, then with it if there is one.

    If the richer wins a tie, these are for equal purses.
    """
    match rule := rules.level_ties:
        case "alternate" | "last-loser" | "last-winner":
            return [[LOSE_IT], [WIN_IT]]
        case "advantage":
            return [[EITHER_WAY], [WIN_IT, LOSE_IT]]
        case "unknown":
            return [[WIN_IT, LOSE_IT] if lucky else [EITHER_WAY]]
        case "toss":
            return [[EITHER_WAY]]
        case "rebid":
            return [[BID_AGAIN]]
        case "x" | "o":
            return [[WIN_IT if seat == rules.favoured else LOSE_IT]]
        case _:
            assert_never(rule)


class Tokens(NamedTuple):
    """Whether the seat has the token once the auction has gone each way."""

    won: int
    won_tie: int
    lost: int
    lost_tie: int


def tokens_after(rules: Rules, token: int) -> Tokens:
    if rules.ties == "last-winner":
        return Tokens(WITH_TOKEN, WITH_TOKEN, WITHOUT_TOKEN, WITHOUT_TOKEN)
    if rules.ties == "last-loser":
        return Tokens(WITHOUT_TOKEN, WITHOUT_TOKEN, WITH_TOKEN, WITH_TOKEN)
    return Tokens(token, WITHOUT_TOKEN, token, WITH_TOKEN)
