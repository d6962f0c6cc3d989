"""A finding in plain sentences, for someone who has never heard of a price."""

import json

from ...solvers.rules import OTHER, Seat
from ..model.record import Finding, Report, Root, SafeBids, Said, Witness
from ..model.terms import DICE_OPS, RESULTS, WIN, Kind, Result
from ..model.text import count, listed
from . import mix_words
from .words import CAN, spans

_TITLE: dict[Kind, str] = {
    "illegal": "makes an illegal decision",
    "win_lost": "throws away a forced win",
    "draw_lost": "throws away a draw",
    "error": "raises an error",
    "wrong_price": "claims a wrong price",
    "wrong_outcome": "claims a wrong outcome",
    "exploitable": "can be exploited",
    "wrong_value": "claims a wrong value",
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
    **mix_words.CAUSES,
}
_DEPENDS_ON = {
    "earlier_games": "earlier games: the game alone does not show it, so a replay plays those too",
    "chance_or_calls": "chance or earlier calls: a replay cannot show that it is mended",
}
_NOVELTY = {"uncovered": "not covered by the baseline"}


def shown(report: Report) -> list[Finding]:
    """With a baseline, a known finding is shown only as proof of a game that is newly lost."""
    baseline = report.baseline
    costly = baseline and any([*baseline.new_opening.values(), *baseline.gets_less.values()])
    proof = next((finding for finding in report.findings if costly and finding.loses_game), None)
    return [one for one in report.findings if one.baseline != "known" or one is proof]


def why_first(report: Report, findings: list[Finding]) -> str:
    """Why `proof/ranking.py` put finding 1 first.

    `findings` are those that are shown. If finding 1 is not shown, or is alone, the text is empty.
    """
    if len(findings) < 2 or findings[0] is not report.findings[0]:
        return ""
    if report.engine and report.engine.shows_dice:
        return ""
    first = findings[0]
    start = "its real start" if report.plan.stake is not None else "the empty board"
    if first.loses_game and first.witness:
        reason = f"it costs a whole game, from stake {first.witness.stake}"
    elif first.reachable:
        reason = f"it arises in the engine's own games from {start}"
    elif report.engine and report.engine.boards is not None:
        reason = "errors spread from the end of the game to its start, and it is nearest the end"
    else:
        reason = "it is the gravest kind, on the emptiest board"
    fails = [report.plan.fails_on(finding.kind, finding.baseline) for finding in report.findings]
    if fails[0] and not all(fails):
        reason = f"it fails the gate, and {reason}"
    return f"Finding 1 is first because {reason}."


def not_shown(report: Report, findings: list[Finding]) -> str:
    """What is left out, of the groups that are not known to a baseline."""
    groups = [g for g in (report.engine.groups if report.engine else ()) if g.baseline != "known"]
    findings = [finding for finding in findings if finding.baseline != "known"]
    left = len(groups) - sum(1 + bool(finding.mirror) for finding in findings)
    faults = sum(group.count for group in groups) - sum(finding.count for finding in findings)
    return f"Not shown: {count(faults, 'fault')} in {count(left, 'more group')}." if left else ""


def title(finding: Finding) -> str:
    cause = _CAUSE.get(finding.cause)
    if finding.cause == "wrong_tie_choice":
        cause = "the tie should be conceded" if finding.spend else "the tie should not be conceded"
    elif finding.cause == "several_changes":
        cause = f"it needs {listed(changes_needed(finding))}"
    return f"{finding.seat} {_TITLE[finding.kind]}{f': {cause}' if cause else ''}"


def changes_needed(finding: Finding) -> list[str]:
    """The fewest changes that make an unsafe decision safe, with the bid moved least."""
    bid = finding.bid if isinstance(finding.bid, int) else 0

    def to(option: SafeBids, low: int, high: int) -> tuple[int, int, list[str]]:
        needed = [
            *["a higher bid"] * (bid < low),
            *["a lower bid"] * (bid > high),
            *["another square"] * (option.square != finding.square),
            *["the other choice for a tie"] * (option.spend != finding.spend),
        ]
        return len(needed), max(low - bid, bid - high, 0), needed

    return min(to(option, *run) for option in finding.safe for run in option.bids)[2]


def tags(finding: Finding) -> list[str]:
    reach = "arises in its own games" if finding.reachable else "shown from a set-up board"
    return [
        finding.kind,
        *([_NOVELTY.get(finding.baseline, finding.baseline)] if finding.baseline else []),
        f"1 of {finding.count:,} alike" if finding.count > 1 else "the only one of its sort",
        *([f"mirrored as {OTHER[finding.seat]}"] if finding.mirror else []),
        *([reach] if finding.question.op == "play" else []),
    ]


def value(said: Said) -> str:
    return json.dumps(said, ensure_ascii=False)


def story(finding: Finding) -> list[str]:
    """The state, what the engine did, what punishes it, and what was right."""
    seat, op = finding.seat, finding.question.op
    if op in DICE_OPS:
        return mix_words.story(finding)
    token = f", and {finding.token} holds the tie token" if finding.token else ""
    if finding.cell:
        lines = [_cell(finding, *finding.cell)]
    elif op == "price":
        lines = [f"{seat}'s price here is {finding.due}.", answer(finding)]
    else:
        purses = f"{seat} has {count(finding.mine, 'coin')} and {OTHER[seat]} has {finding.theirs}"
        lines = [f"{purses}{token}. {seat} {CAN[finding.guarantee]}.", answer(finding)]
    if finding.root:
        lines += _root(finding, finding.root)
    witness = finding.witness
    if witness and witness.at < len(witness.auctions):
        lines.append(_punishment(finding, witness))
    elif finding.kind in ("illegal", "error") and op == "play":
        lines[-1] += " That forfeits the game."
    if op == "play":
        lines.append(f"Safe: {safe(finding.safe)}.")
    if depends_on := finding.question.depends_on:
        lines.append(f"This fault depends on {_DEPENDS_ON[depends_on]}.")
    return lines


def _cell(finding: Finding, place: str, column: str) -> str:
    token = f", with the token held by {finding.token}" if finding.token else ""
    pot = finding.mine + finding.theirs
    where = {
        "wrong_outcome": f" At pot {pot}{token}, it",
        "wrong_value": f" Where X has {finding.mine} and O has {finding.theirs}{token}, it",
    }.get(finding.kind, " It")
    has = f"{place.capitalize()} has {value(finding.claimed)} under {column}."
    return f"{has}{where} should be {finding.due or 'empty'}."


def _root(finding: Finding, root: Root) -> list[str]:
    """The values that follow the board, and the step from them."""
    seat, other = finding.seat, OTHER[finding.seat]
    own, others = f"{seat}'s best square, {root.own_square}", f"{other}'s, {root.other_square}"
    if finding.question.op == "price":
        return [
            f"After {own}, {seat}'s price is low = {root.low}. "
            f"After {others}, it is high = {root.high}.",
            f"So here it is {root.step} = {root.value}.",
        ]
    low, high, here = (
        "no purse is enough" if n == "inf" else f"it takes {count(int(n), 'coin')}"
        for n in (root.low, root.high, root.value)
    )
    return [
        f"For {seat} to force a {root.step}: after {own}, {low}; after {others}, {high}.",
        f"Here, with the auction for that mark still to come, {here}.",
    ]


def answer(finding: Finding) -> str:
    if finding.question.op in DICE_OPS:
        return mix_words.answer(finding)
    if finding.kind == "error":
        return f"The engine's {finding.question.op} raised an error."
    if finding.question.op != "play":
        return f"The engine claims {value(finding.claimed)}."
    tie = tie_choice(finding.spend)
    return f"The engine bids {value(finding.bid)} for square {value(finding.square)}{tie}."


def tie_choice(spend: bool | None) -> str:
    return {None: "", True: ", spending the token on a tie", False: ", conceding a tie"}[spend]


def _punishment(finding: Finding, witness: Witness) -> str:
    seat, other, auction = finding.seat, OTHER[finding.seat], witness.auctions[witness.at]
    if auction.winner is None:
        return f"{other} can only bid the same, again and again. That ends the game: a draw."
    tie = " on the tie" if auction.x_bid == auction.o_bid else ""
    then = f"{other} bids {auction.bid_of(other)} and "
    if auction.winner == other:
        then += f"takes square {auction.square}{tie}"
    else:
        then += f"lets {seat} pay {finding.bid}{tie}"
    if witness.at + 1 == len(witness.auctions) and not witness.forfeit:
        ending = f"{other} wins" if witness.result == "loss" else "a draw"
        return f"{then}. That ends the game: {ending}."
    return f"{then}. Now {_what_follows(seat, finding.secures or 'loss', finding.other_gets)}."


def _what_follows(seat: Seat, secures: Result, other_gets: Result | None) -> str:
    """Where best play needs random bids, the seat may lose a sure result that nobody gains."""
    other = OTHER[seat]
    if other_gets and RESULTS.index(secures) + RESULTS.index(other_gets) < WIN:
        return f"{seat} can no longer force {'a win' if secures == 'draw' else 'even a draw'}"
    return f"{other} can force a win" if secures == "loss" else f"{other} can hold {seat} to a draw"


def safe(options: list[SafeBids]) -> str:
    squares: dict[tuple[str, bool | None], list[int]] = {}
    for option in options:
        squares.setdefault((spans(option.bids, "or"), option.spend), []).append(option.square)
    return "; ".join(
        f"bid {bids} for square {listed(free, 'or')}{tie_choice(spend)}"
        for (bids, spend), free in squares.items()
    )
