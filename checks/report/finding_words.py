"""A finding in plain sentences."""

from ...solvers.rules import OTHER, Seat
from ..model.auction import has_line, result
from ..model.finding import Finding, Novelty, Root, SafeBids, Witness
from ..model.record import Report
from ..model.terms import DICE_OPS, FORFEITING, RESULTS, WIN, Kind, Result
from ..model.text import count, listed
from ..model.view import StateView
from . import failure_words, mix_words
from .words import CAN, ENDS, as_said, purses, spans, tie_choice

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
_NOVELTY: dict[Novelty, str] = {
    "new": "New",
    "worse": "Worse than in the baseline",
    "uncovered": "Not covered by the baseline",
    "known": "Known to the baseline",
}
_REACHABLE = {True: "A real game can reach it.", False: "No real game was seen to reach it."}
SAFE: dict[Result, str] = {
    "win": "Safe (keeps the win)",
    "draw": "Safe (keeps the draw)",
    "loss": "Legal",
}


def shown(report: Report) -> list[Finding]:
    """With a baseline, a known finding is shown only as proof of a game that is newly lost."""
    baseline = report.baseline
    costly = baseline and any([*baseline.new_opening.values(), *baseline.gets_less.values()])
    proof = next((finding for finding in report.findings if costly and finding.loses_game), None)
    return [one for one in report.findings if one.baseline != "known" or one is proof]


def not_shown(report: Report, findings: list[Finding]) -> str:
    """What is left out, of the groups that are not known to a baseline."""
    groups = [g for g in (report.engine.groups if report.engine else ()) if g.baseline != "known"]
    findings = [finding for finding in findings if finding.baseline != "known"]
    left = len(groups) - sum(1 + bool(finding.mirror) for finding in findings)
    faults = sum(group.count for group in groups) - sum(finding.count for finding in findings)
    return f"Not shown: {count(faults, 'fault')} of {count(left, 'other sort')}." if left else ""


def title(finding: Finding) -> str:
    if finding.cell:
        return f"A wrong cell under {finding.cell[1]}"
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


def about(finding: Finding) -> str:
    """How it stands to the baseline, how many are like it, and whether real games meet it."""
    both = ", as X and as O" * bool(finding.mirror)
    alike = f"One of {finding.count:,} like it{both}" if finding.count > 1 else "The only one"
    sentences = [f"{_NOVELTY[finding.baseline]}."] if finding.baseline else []
    sentences.append(f"{alike}.")
    if finding.question.op == "play":
        sentences.append(_REACHABLE[finding.reachable])
    return " ".join(sentences)


def story(finding: Finding) -> list[str]:
    """The state, what the engine did, what punishes it, and what was right."""
    op = finding.question.op
    if op in DICE_OPS:
        return mix_words.story(finding)
    lines = _of_a_decision(finding) if op == "play" else _of_a_claim(finding)
    if depends_on := finding.question.depends_on:
        lines.append(f"This fault depends on {_DEPENDS_ON[depends_on]}.")
    return lines


def story_of_a_state(state: StateView) -> list[str]:
    seat, position = state.seat, state.position
    here = purses(seat, *position.purses(seat), position.token)
    if ending := result(state.rules, position, seat):
        return [here, f"The game is over, and {seat} {ENDS[ending]}."]
    return [
        f"{here} {seat} {CAN[state.guarantee]}.",
        f"{SAFE[state.guarantee]}: {safe(state.safe)}.",
    ]


def what_a_replay_does(finding: Finding) -> str:
    if finding.exploit:
        return "It scores the engine from that start again, and fails while it is exploitable."
    if finding.cell:
        return "It judges this cell again, and fails while it is wrong."
    if finding.question.depends_on == "chance_or_calls":
        return failure_words.REPLAY
    asks = "It asks the engine this one question again, and fails while the answer is wrong."
    return asks if finding.question.alone else f"{asks} That may be another answer than this one."


def _state(finding: Finding) -> str:
    here = purses(finding.seat, finding.mine, finding.theirs, finding.token)
    return f"{here} {finding.seat} {CAN[finding.guarantee]}."


def _of_a_decision(finding: Finding) -> list[str]:
    lines, witness = [_state(finding), answer(finding)], finding.witness
    if finding.kind in FORFEITING:
        lines[-1] += " That forfeits the game."
    elif witness:
        lines.append(_punishment(finding, witness))
    return [*lines, f"{SAFE[finding.guarantee]}: {safe(finding.safe)}."]


def _of_a_claim(finding: Finding) -> list[str]:
    seat, is_price = finding.seat, finding.question.op == "price"
    if finding.cell:
        lines = [_cell(finding, *finding.cell)]
    else:
        truth = f"{seat}'s price here is {finding.due}." if is_price else _state(finding)
        lines = [truth, answer(finding)]
    if finding.root:
        lines += _root(finding, finding.root)
    elif is_price and result(finding.rules, finding.position, seat):
        line = "has a line" if has_line(finding.rules, finding.board, seat) else "can make no line"
        lines.append(f"The game is over, and {seat} {line}.")
    if is_price and finding.rules.full_board == "richer":
        lines.append("A price is that of a line, whoever gets a full board.")
    return lines


def _cell(finding: Finding, place: str, column: str) -> str:
    token = f", with the token held by {finding.token}" if finding.token else ""
    pot = finding.mine + finding.theirs
    where = {
        "wrong_outcome": f" At pot {pot}{token}, it",
        "wrong_value": f" Where X has {finding.mine} and O has {finding.theirs}{token}, it",
    }.get(finding.kind, " It")
    has = f"{place.capitalize()} has {as_said(finding.claimed)} under {column}."
    return f"{has}{where} should be {finding.due or 'empty'}."


def _root(finding: Finding, root: Root) -> list[str]:
    """The values that follow the board, and the step from them."""
    seat = finding.seat
    own = f"If {seat} takes its best square, {root.own_square}"
    others = f"If {OTHER[seat]} takes its best, {root.other_square}"
    if finding.question.op == "price":
        return [
            f"{own}, {seat}'s price is {root.low}: call that low.",
            f"{others}, it is {root.high}: call that high.",
            f"So here it is {root.step} = {root.value}.",
        ]
    low, high, here = (
        f"no purse lets {seat} force a {root.step}"
        if coins == "inf"
        else f"{seat} needs {count(int(coins), 'coin')} to force a {root.step}"
        for coins in (root.low, root.high, root.value)
    )
    return [f"{own}, {low}. {others}, {high}.", f"So here, before the auction, {here}."]


def answer(finding: Finding) -> str:
    if finding.question.op in DICE_OPS:
        return mix_words.answer(finding)
    if finding.kind == "error":
        return f"The engine's {finding.question.op} raised an error."
    if finding.question.op != "play":
        return f"The engine claims {as_said(finding.claimed)}."
    tie = tie_choice(finding.spend)
    return f"The engine bids {as_said(finding.bid)} for square {as_said(finding.square)}{tie}."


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
