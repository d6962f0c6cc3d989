"""What a seat must be ready for when the bids are equal, and where the token goes."""

from typing import NamedTuple, assert_never

from ..rules import Rules, Seat

# Indexes into a value that is kept by token. If the rules have no token, both are its one entry.
WITHOUT_TOKEN, WITH_TOKEN = 0, -1


class TieOption(NamedTuple):
    """One way for the seat to meet a tie: the outcomes that it must then be ready for."""

    may_win: bool
    may_lose: bool


WIN_IT, LOSE_IT = TieOption(True, False), TieOption(False, True)
EITHER_WAY, BID_AGAIN = TieOption(True, True), TieOption(False, False)


def tie_options(rules: Rules, seat: Seat, lucky: bool) -> list[list[TieOption]]:
    """The options that the seat may pick from: without the token, then with it if there is one.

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


def tokens_after(rules: Rules, token: int) -> tuple[int, int, int, int]:
    """Whether the seat has the token after a win, a won tie, a loss and a lost tie."""
    if rules.ties == "last-winner":
        return WITH_TOKEN, WITH_TOKEN, WITHOUT_TOKEN, WITHOUT_TOKEN
    if rules.ties == "last-loser":
        return WITHOUT_TOKEN, WITHOUT_TOKEN, WITH_TOKEN, WITH_TOKEN
    return token, WITHOUT_TOKEN, token, WITH_TOKEN
