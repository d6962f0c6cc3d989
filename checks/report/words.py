"""Names and phrases that the sentences of every report share."""

import json
from collections.abc import Sequence
from itertools import groupby

from ...solvers.rules import OTHER, SEATS, Payment, Rules, Seat
from ..model.cross_check import Band, Disagreement
from ..model.finding import Said
from ..model.record import LeftOut, Reason, Report, Status
from ..model.terms import Kind, Result
from ..model.text import count, listed

MOST_RUNS, MOST_NAMES = 8, 5

STATUS: dict[Status, str] = {
    "pass": "PASS",
    "fail": "FAIL",
    "refused": "REFUSED",
    "incomplete": "INCOMPLETE",
    "solvers_disagree": "SOLVERS DISAGREE",
}
KIND: dict[Kind, tuple[str, str]] = {
    "illegal": ("illegal decision", "illegal decisions"),
    "win_lost": ("forced win thrown away", "forced wins thrown away"),
    "draw_lost": ("draw thrown away", "draws thrown away"),
    "error": ("error raised", "errors raised"),
    "wrong_price": ("wrong price", "wrong prices"),
    "wrong_outcome": ("wrong claim of an outcome", "wrong claims of an outcome"),
    "exploitable": ("exploitable start", "exploitable starts"),
    "wrong_value": ("wrong value", "wrong values"),
}
LEFT_OUT: dict[Reason, tuple[str, str]] = {
    "unknown_column": ("column that bidcheck does not know", "columns that bidcheck does not know"),
    "other_seat": ("column of the other seat", "columns of the other seat"),
    "not_a_row": ("title, comment or repeated header", "titles, comments or repeated headers"),
    "no_claim": ("cell with no value", "cells with no value"),
    "cannot_arise": ("board that cannot arise", "boards that cannot arise"),
    "unknown_name": ("name that bidcheck does not call", "names that bidcheck does not call"),
    "similar_name": (
        "name that is like one of bidcheck's but was not used",
        "names that are like bidcheck's but were not used",
    ),
    "beside_dice": ("function beside `bids` and `place`", "functions beside `bids` and `place`"),
}
CAN: dict[Result, str] = {
    "win": "can force a win",
    "draw": "can force a draw",
    "loss": "cannot force even a draw",
}
ENDS: dict[Result, str] = {"win": "wins", "draw": "draws", "loss": "loses"}
_PAYMENTS: dict[Payment, str] = {
    "richman": "top bid pays the other",
    "poorman": "top bid pays the bank",
    "all-pay-richman": "both pay each other",
    "all-pay-poorman": "both pay the bank",
}
_TIES = {
    "o": "O wins ties",
    "x": "X wins ties",
    "advantage": "a token can buy a tie",
    "alternate": "ties alternate by token",
    "unknown": "the tie rule is unknown",
    "toss": "a coin toss settles ties",
    "rebid": "ties are bid again",
    "last-loser": "the last loser wins ties",
    "last-winner": "the last winner wins ties",
}


def badge(report: Report) -> str:
    return "SOLVER FAILED" if report.cross_check.crashes else STATUS[report.status]


def runs_in(numbers: list[int]) -> list[tuple[int, int]]:
    groups = (list(run) for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return [(run[0][1], run[-1][1]) for run in groups]


def spans(runs: list[tuple[int, int]], last: str = "and") -> str:
    shown = [str(a) if a == b else f"{a} to {b}" for a, b in runs[:MOST_RUNS]]
    more = sum(b - a + 1 for a, b in runs[MOST_RUNS:])
    return listed([*shown, f"{more:,} more"] if more else shown, last)


def stakes(numbers: list[int]) -> str:
    return f"stake{'s' * (len(numbers) != 1)} {spans(runs_in(numbers))}"


def by_seat(opening: dict[Seat, list[int]]) -> str:
    return "; ".join(f"as {seat} at {stakes(opening[seat])}" for seat in SEATS if opening.get(seat))


def token_with(holder: Seat | None) -> str:
    return f", token with {holder}" if holder else ""


def purses(seat: Seat, mine: int, theirs: int, token: Seat | None, has_won: bool = False) -> str:
    held = f", and {token} holds the tie token" * bool(token)
    now = f"{seat} has won the auction. Now " * has_won
    return f"{now}{seat} has {count(mine, 'coin')} and {OTHER[seat]} has {theirs}{held}."


def as_said(said: Said) -> str:
    """A value of the engine's. Text is in quotes."""
    return json.dumps(said, ensure_ascii=False)


def tie_choice(spend: bool | None) -> str:
    return {None: "", True: ", spending the token on a tie", False: ", conceding a tie"}[spend]


def needs_chance(rules: Rules) -> str:
    """It completes "Best play ...". Where only the winner pays, a toss may be all the chance."""
    return "needs random bids" if rules.both_pay else "is up to chance"


def first_sentence(verdict: str, name: str) -> tuple[str, str]:
    """The verdict's first sentence, and the rest. A full stop in the engine's name ends none."""
    after_name = verdict.index(name) + len(name) if name in verdict else 0
    end = verdict.find(". ", after_name)
    return (verdict, "") if end < 0 else (verdict[: end + 1], verdict[end + 2 :])


def percent(part: int, whole: int) -> str:
    """Rounded down, so that 100% means all."""
    if part in (0, whole):
        return f"{100 * part // whole}%"
    hundredths = 10_000 * part // whole
    return f"{hundredths / 100:g}%" if hundredths else "under 0.01%"


def board_rows(board: Sequence[str], columns: int) -> list[str]:
    return [" ".join(board[at : at + columns]) for at in range(0, len(board), columns)]


def rules_line(rules: Rules) -> str:
    """One line, unless several rare options are combined."""
    ties = _TIES[rules.level_ties]
    if rules.richer_wins_ties:
        ties = f"ties to richer, else {rules.favoured or rules.level_ties}"
    parts = [
        f"{rules.rows}x{rules.columns}",
        count(rules.pot, "coin"),
        _PAYMENTS[rules.payment],
        ties,
        *(["bids start at 1"] if rules.min_bid else []),
        *(["a full board goes to the richer"] if rules.full_board == "richer" else []),
    ]
    return ", ".join(parts) + "."


def left_out(reason: Reason, names: list[str]) -> str:
    more = [f"{len(names) - MOST_NAMES:,} more"] if len(names) > MOST_NAMES else []
    return f"{count(len(names), *LEFT_OUT[reason])} ({listed(names[:MOST_NAMES] + more)})"


def not_judged(reasons: LeftOut) -> str:
    """For a verdict: of what was left out, the parts that could be claims or hooks."""
    parts = [
        left_out(reason, names)
        if reason in ("similar_name", "beside_dice")
        else count(len(names), *LEFT_OUT[reason])
        for reason, names in reasons.items()
        if reason not in ("not_a_row", "unknown_name")
    ]
    return f"Not judged: {listed(parts)}." if parts else ""


def stakes_by_result(bands: list[Band], rules: Rules) -> dict[str, list[int]]:
    names = {("win", "loss"): "X wins", ("loss", "win"): "O wins", ("draw", "draw"): "a draw"}
    otherwise = "up to the ties" if rules.ties_unknown else "up to chance"
    by_name: dict[str, list[int]] = {}
    for band in bands:
        name = names.get((band.x, band.o), otherwise)
        by_name.setdefault(name, []).extend(range(band.first, band.last + 1))
    return by_name


def perfect_play(bands: list[Band], rules: Rules) -> str:
    """Who wins from the empty board."""
    by_result = stakes_by_result(bands, rules)
    sentence = "; ".join(f"{name} at {stakes(numbers)}" for name, numbers in by_result.items())
    return f"{sentence[0].upper()}{sentence[1:]}."


def by_token(bands: list[Band]) -> dict[Seat | None, list[Band]]:
    return {band.token: [one for one in bands if one.token == band.token] for band in bands}


def disagreement(example: Disagreement) -> str:
    where = "" if example.stake is None else f" at stake {example.stake} (O has {example.o_coins})"
    odd = f" The odd one out is {example.odd_one_out}." if example.odd_one_out else ""
    return f"{example.check}: {example.about}{where}{token_with(example.token)}.{odd}"
