"""A match in plain sentences."""

from math import sqrt

from ..model.match import Match, Rates
from ..model.text import count
from . import words

HEADINGS = ["wins", "draws", "loses"]


def shown_rate(rate: float) -> str:
    return f"{rate:.3%}"


def cells(rates: Rates) -> list[str]:
    return [shown_rate(rates[end]) for end in ("win", "draw", "loss")]


def title(match: Match) -> str:
    return " against ".join(match.players)


def conditions(match: Match) -> list[tuple[str, str]]:
    low, high = match.coins
    held = count(low, "coin") if low == high else f"{low} to {high} coins, each equally likely"
    return [("Rules", words.rules_line(match.rules)), ("Start", f"The first player holds {held}.")]


def rows(match: Match) -> list[list[str]]:
    by_row = {f"as {seat}": rates for seat, rates in match.by_seat.items()}
    by_row["overall"] = match.rates
    return [["", *HEADINGS], *([name, *cells(rates)] for name, rates in by_row.items())]


def method(match: Match) -> str:
    if match.exact:
        return "Exact: every line of play is weighed by its chance."
    for_a_seat = match.sampling_error * sqrt(len(match.by_seat))
    return (
        f"Sampled, {match.why_sampled}: {match.games:,} games. The sampling error (one sigma) "
        f"is at most {match.sampling_error:.2%} overall and {for_a_seat:.2%} for one seat."
    )


def unmixed(why: str | None) -> list[str]:
    note = f"Where best play needs chance, perfect played only for what is sure, since {why}."
    return [note] if why else []


def notes(match: Match) -> list[str]:
    forfeits = zip(match.players, ("own_forfeit", "other_forfeit"), strict=True)
    return [
        method(match),
        *(
            f"{name} forfeits {shown_rate(match.rates[end])} by an illegal decision or an error."
            for name, end in forfeits
            if match.rates[end]
        ),
        *unmixed(match.why_unmixed),
    ]
