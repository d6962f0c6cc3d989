"""A finding in plain sentences, for someone who has never heard of a price."""

import json
import shlex

from ...solvers.rules import OTHER
from ..model.record import Auction, Finding, Report, SafeBids, Said, Witness
from ..model.terms import Kind, Result
from ..model.text import count, listed, one_line
from .words import spans

_TITLE: dict[Kind, str] = {
    "illegal": "makes an illegal decision",
    "win_lost": "throws away a forced win",
    "draw_lost": "throws away a draw",
    "error": "raises an error",
    "wrong_price": "claims a wrong price",
    "wrong_outcome": "claims a wrong outcome",
}
_CAUSE = {
    "bid_above_purse": "the bid is above its purse",
    "bid_below_minimum": "the bid is below the lowest allowed",
    "bid_not_whole": "the bid is not a whole number",
    "square_not_free": "the square is not a free one",
    "spend_not_boolean": "its choice for a tie is not true or false",
    "bid_too_low": "the bid is too low",
    "bid_too_high": "the bid is too high",
    "wrong_square": "the square is wrong",
}
_NOVELTY = {"uncovered": "not covered by the baseline"}
CAN: dict[Result, str] = {
    "win": "can force a win",
    "draw": "can force a draw",
    "loss": "cannot stop best play from beating it",
}
_ENDS: dict[Result, str] = {"win": "wins", "draw": "only draws", "loss": "loses"}


def shown(report: Report) -> list[Finding]:
    """With a baseline, known findings are shown only as proof of a newly lost opening."""
    fresh = [finding for finding in report.findings if finding.baseline != "known"]
    baseline = report.baseline
    opened = baseline and any([*baseline.new_opening.values(), *baseline.gets_less.values()])
    return fresh or (report.findings[:1] if opened else [])


def title(finding: Finding) -> str:
    cause = f": {_CAUSE[finding.cause]}" if finding.cause in _CAUSE else ""
    return f"{finding.seat} {_TITLE[finding.kind]}{cause}"


def tags(finding: Finding) -> list[str]:
    reach = "arises in its own games" if finding.reachable else "shown from a set-up board"
    return [
        finding.kind,
        *([_NOVELTY.get(finding.baseline, finding.baseline)] if finding.baseline else []),
        f"1 of {finding.count:,} alike" if finding.count > 1 else "the only one of its sort",
        *([reach] if finding.question.op == "play" else []),
    ]


def value(said: Said) -> str:
    return json.dumps(said, ensure_ascii=False)


def story(finding: Finding) -> list[str]:
    """The state, what the engine did, what punishes it, and what was right."""
    seat, op = finding.seat, finding.question.op
    token = f", and {finding.token} holds the tie token" if finding.token else ""
    lines = [
        f"{seat} has {count(finding.mine, 'coin')} and {OTHER[seat]} has {finding.theirs}{token}. "
        f"{seat} {CAN[finding.guarantee]}."
    ]
    if op == "price":
        lines = [f"{seat} needs {finding.due} of all the coins to force its line here."]
    lines.append(answer(finding))
    witness = finding.witness
    if witness and witness.at < len(witness.auctions):
        lines.append(_punishment(finding, witness.auctions[witness.at]))
    elif finding.kind in ("illegal", "error") and op == "play":
        lines[-1] += " That forfeits the game."
    if op == "play":
        lines.append(f"Safe: {safe(finding.safe)}.")
    return lines


def answer(finding: Finding) -> str:
    if finding.kind == "error":
        return f"The engine's {finding.question.op} raised an error."
    if finding.question.op != "play":
        return f"The engine claims {value(finding.claimed)}."
    tie = tie_choice(finding.spend)
    return f"The engine bids {value(finding.bid)} for square {value(finding.square)}{tie}."


def tie_choice(spend: bool | None) -> str:
    return {None: "", True: ", spending the token on a tie", False: ", conceding a tie"}[spend]


def _punishment(finding: Finding, auction: Auction) -> str:
    seat, other = finding.seat, OTHER[finding.seat]
    reply = auction.o_bid if seat == "X" else auction.x_bid
    tie = " on the tie" if auction.x_bid == auction.o_bid else ""
    if auction.winner == other:
        then = f"{other} bids {reply} and takes square {auction.square}{tie}"
    else:
        then = f"{other} bids {reply} and lets {seat} pay {finding.bid}{tie}"
    after = "can force a win" if finding.secures == "loss" else f"can hold {seat} to a draw"
    return f"{then}. Now {other} {after}."


def safe(options: list[SafeBids]) -> str:
    squares: dict[tuple[str, bool | None], list[int]] = {}
    for option in options:
        squares.setdefault((spans(option.bids, "or"), option.spend), []).append(option.square)
    return "; ".join(
        f"bid {bids} for square {listed(free, 'or')}{tie_choice(spend)}"
        for (bids, spend), free in squares.items()
    )


def witness_start(witness: Witness) -> str:
    board = "this board" if witness.board.strip(".") else "the empty board"
    token = f", token with {witness.token}" if witness.token else ""
    purses = f"X with {count(witness.stake, 'coin')} and O with {witness.o_coins}"
    return f"A game from {board}, {purses}{token}"


def auction_result(auction: Auction) -> str:
    tie = " on the tie" if auction.x_bid == auction.o_bid else ""
    return f"{auction.winner} takes square {auction.square}{tie}"


def witness_end(finding: Finding, witness: Witness) -> str:
    if witness.forfeit:
        return f"{finding.seat} gives no legal decision here, and forfeits."
    return f"{finding.seat} {_ENDS[witness.result]}."


def replay_words(finding: Finding, path: str) -> list[str]:
    return ["bidcheck", "replay", quoted(f"./{path}" if path.startswith("-") else path), finding.id]


def replay_command(finding: Finding, path: str) -> str:
    return " ".join(replay_words(finding, path))


def quoted(word: str) -> str:
    """For a shell. A word with characters that do not print takes the `$'...'` form."""
    if one_line(word, len(word)) == word:
        return shlex.quote(word)
    data = word.encode(errors="surrogateescape")
    return "$'{}'".format(
        "".join(chr(b) if 32 <= b < 127 and chr(b) not in "\\'" else f"\\x{b:02x}" for b in data)
    )
