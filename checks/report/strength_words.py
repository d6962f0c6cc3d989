"""Scores and their change in plain sentences, written once for every format."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...solvers.rules import Rules, Seat
from ..model.comparison import Answered, ChangedDecision, ChangedMix, Comparison, MixOrSquare
from ..model.record import DECIMALS, Criterion, LeftOut, Report, Strength, StrengthChange
from ..model.terms import OPPONENTS
from ..model.text import count, listed
from . import mix_words
from .words import not_judged, purses, tie_choice

SCORES = (*OPPONENTS, "overall")
MEANING = (
    "A win scores 1, a draw 1/2 and a loss 0. The best opponent sees each decision and makes the "
    "reply that hurts most, the random one bids and places at random, and the careless one tosses "
    "a coin between the two at each auction. Overall is the mean of the three."
)
YARDSTICK = " The last column is for the built-in perfect player."
WITHOUT_DICE = " Here it plays only for what is sure, so the value is the better yardstick."
DICE = "An opponent knows the weights that `bids` gives, but not the bid that is drawn."
SAME_FOLDER = (
    "Both ran in this folder, so the old one may have used the new one's modules or data. If it is "
    "in another checkout, name that with --old-folder."
)
SAME_IMPORTS = (
    "If that is a surprise, see whether both load the same code from an installed package or from "
    "PYTHONPATH, which --old-folder does not change."
)
FORFEITS = "an illegal decision or an error in its own games"
_SCORE: dict[Criterion, str] = {
    "best": "its score against the best opponent",
    "overall": "its overall score",
}


class ScoreTable(NamedTuple):
    heading: str
    rows: list[list[str]]  # the first has the columns' names
    notes: list[str]
    fell: Sequence[str] = ()  # the rows by which the player is weaker


def of_report(report: Report) -> ScoreTable | None:
    engine, baseline, plan = report.engine, report.baseline, report.plan
    if not (engine and engine.strength):
        return None
    where = starts(report.rules, plan.seats, plan.stake, plan.token)
    old, change = (baseline.strength, baseline.strength_change) if baseline else (None, None)
    return _table(where, old, engine.strength, engine.perfect_strength, change)


def in_brief(own: Strength, perfect: Strength | None) -> str:
    """The two scores by which a player can be weaker."""
    scores = f"{_shown(own, 'overall')} overall and {_shown(own, 'best')} against the best opponent"
    said = f"{'It' if own.exact else 'In a sample it'} scores {scores} (a win is 1, a draw 1/2)."
    if own.value is not None and (own.needs_chance or own.shows_dice):
        return f"{said} Best play scores {own.value:.6f} against that opponent."
    if perfect and not own.needs_chance:
        both = f"{_shown(perfect, 'overall')} and {_shown(perfect, 'best')}"
        return f"{said} The perfect player scores {both}."
    return said


def of_comparison(one: Comparison) -> ScoreTable:
    where = starts(one.rules, one.seats, one.stake, one.token)
    return _table(where, one.old, one.new, one.perfect, one.change)


def starts(rules: Rules, seats: Sequence[Seat], stake: int | None, token: Seat | None) -> str:
    seat = "as X and as O" if seats[1:] else f"as {seats[0]}"
    start = "every stake" if stake is None else f"stake {stake}"
    holder = f", token with {token or 'either'}" if rules.has_token else ""
    return f"{seat}, from {start}{holder}"


def _table(
    where: str,
    old: Strength | None,
    new: Strength,
    perfect: Strength | None,
    change: StrengthChange | None,
) -> ScoreTable:
    if old:
        rows = [["opponent", "old", "new", "change"]]
        rows += ([name, *_moved(old, new, name), _difference(old, new, name)] for name in SCORES)
    else:
        rows = [["opponent", "engine"], *([name, _shown(new, name)] for name in SCORES)]
    notes = [MEANING, *_sampling(new, change), *_value(old, new)]
    if perfect:
        notes[0] += YARDSTICK + WITHOUT_DICE * new.needs_chance
        for row, cell in zip(rows, ["perfect", *(_shown(perfect, n) for n in SCORES)], strict=True):
            row.append(cell)
    if new.forfeits:
        notes.append(f"The {'new ' * bool(old)}engine has {FORFEITS}, which counts as a loss.")
    heading = f"{'Exact' if new.exact else 'Sampled'} scores {where}."
    return ScoreTable(heading, rows, notes, change.fell if change else ())


def _value(old: Strength | None, new: Strength) -> Iterator[str]:
    if shows_dice := new.shows_dice or (old and old.shows_dice):
        yield DICE
    if new.needs_chance and new.why_no_value:
        yield f"The value of these starts is not worked out: {new.why_no_value}."
    if new.exploitability is None or not (shows_dice or new.needs_chance):
        return
    was = f", and the old one's {old.exploitability:.6f}" if old and old.value is not None else ""
    yield (
        f"The value of these starts, which is what best play scores on average against the best "
        f"opponent, is {new.value:.6f}. How far an engine falls short of that is its "
        f"exploitability. The {'new ' * bool(old)}engine's is {new.exploitability:.6f}{was}."
    )
    if new.exploitability < 0:
        yield "It is below 0 since that opponent never ties on purpose."


def _sampling(strength: Strength, change: StrengthChange | None) -> Iterator[str]:
    if strength.games:
        yield (
            f"The scores are sampled, {strength.why_sampled}: {count(strength.games, 'game')} "
            "against each opponent, whose careful replies go by the solved game. The sampling "
            f"error (one sigma) of a score is at most {strength.error:.4f}."
        )
    if change and change.detectable_fall:
        best, overall = change.allowed["best"], change.allowed["overall"]
        yield (
            f"In this run a change counts beyond {overall:.4f} overall, or {best:.4f} against the "
            f"best opponent. A true fall of {change.detectable_fall} overall is caught at least 19 "
            "times in 20. An unchanged engine seems weaker less than once in 1,000 runs, unless "
            "it forfeits so rarely that the old sample missed it."
        )


def verdict(name: str, than: str, old: Strength, new: Strength, change: StrengthChange) -> str:
    def moves(criteria: list[Criterion], verb: str, forfeits: str) -> str:
        return listed(
            f"{_SCORE[criterion]} {verb} from {' to '.join(_moved(old, new, criterion))}"
            if criterion in _SCORE
            else forfeits
            for criterion in criteria
        )

    rises = change.rose and moves(change.rose, "rose", "it no longer forfeits in its own games")
    if change.fell:
        falls = moves(change.fell, "fell", f"it now has {FORFEITS}")
        said = f"is weaker than {than}: {falls}.{f' But {rises}.' if rises else ''}"
    elif rises:
        said = f"is stronger than {than}: {rises}."
    elif new.games:
        said = (
            f"is not shown to be weaker or stronger than {than}: neither its overall score nor "
            "that against the best opponent moved far enough."
        )
    elif all(getattr(old, score) == getattr(new, score) for score in SCORES):
        said = f"is as strong as {than}: its scores are the same."
    else:
        best = (
            "is the same" if old.best == new.best else f"moved by {_difference(old, new, 'best')}"
        )
        said = (
            f"is about as strong as {than}: its score against the best opponent {best}, and "
            f"its overall score moved by {_difference(old, new, 'overall')}, within the margin "
            f"of {change.allowed['overall']:g}."
        )
    if new.games:
        said += f" That is by a sample of {count(new.games, 'game')} against each opponent."
    return f"{name} {said}"


def verdict_of(one: Comparison, unused: LeftOut, if_the_same: str) -> str:
    """The verdict of `compare`. `unused` has the new engine's names that were not asked.

    `if_the_same` says how the two may have run the same code by mistake.
    """
    old_name, new_name = one.players
    sentences = [verdict(new_name, old_name, one.old, one.new, one.change), not_judged(unused)]
    if one.old == one.new:
        sentences.append(if_the_same)
    return " ".join(filter(None, sentences))


class WhatChanged(NamedTuple):
    title: str
    board: str
    story: list[str]


def what_changed(comparison: Comparison) -> WhatChanged | None:
    """The decision to blame, if the new player is weaker."""
    if changed := comparison.costliest:
        return WhatChanged(_title(comparison), changed.board, _story(changed, comparison))
    if mix := comparison.changed_mix:
        title = "A changed decision after which it scores less"
        return WhatChanged(title, mix.board, _story_of_a_mix(mix, comparison))
    return None


def _title(comparison: Comparison) -> str:
    criterion = comparison.change.fell[0]
    if criterion == "forfeits":
        if comparison.costliest and comparison.costliest.old == comparison.costliest.new:
            return "Both engines forfeit here, but only the new one's games were seen to come here"
        return "A changed decision in a game that the new engine forfeits"
    against = " against the best opponent" * (criterion == "best")
    if comparison.new.exact:
        return f"The changed decision that costs most{against}"
    return f"Where games with the same seeds first differ, at the most cost{against}"


def _story(changed: ChangedDecision, comparison: Comparison) -> list[str]:
    lines = [
        purses(changed.seat, changed.mine, changed.theirs, changed.token),
        f"Old: it {_answer(changed.old)}.",
        f"New: it {_answer(changed.new)}.",
    ]
    if changed.loss and changed.loss > 0:
        score = _SCORE["best" if comparison.change.fell[0] == "best" else "overall"]
        lines.append(
            f"From here on, that one change to the old engine lowers {score} by {changed.loss:.6g}."
        )
    return lines


def _story_of_a_mix(changed: ChangedMix, comparison: Comparison) -> list[str]:
    def plays(made: MixOrSquare) -> str:
        if made.weights == [] or (made.weights is None and made.square is None):
            return "forfeits"
        if made.weights is None:
            return f"takes square {made.square}"
        square = "" if made.square is None else f", for square {made.square}"
        return f"bids {mix_words.mix(made.weights)}{square}"

    old, new, score = changed.old, changed.new, _SCORE[comparison.change.fell[0]]
    state = changed.seat, changed.mine, changed.theirs, changed.token
    return [
        purses(*state, has_won=new.weights is None),
        f"Old: it {plays(old)}.",
        f"New: it {plays(new)}.",
        f"From here on, with any later changes, {score} falls from {old.score:.6f} to "
        f"{new.score:.6f}.",
    ]


def _answer(made: Answered) -> str:
    if made.bid is None:
        return "raises an error or gives no legal bid, which forfeits"
    square = "no square of the board" if made.square is None else f"square {made.square}"
    return (
        f"bids {made.bid} for {square}{tie_choice(made.spend)}{', which forfeits' * made.forfeits}"
    )


def _moved(old: Strength, new: Strength, name: str) -> tuple[str, str]:
    decimals = _decimals(old, new, name)
    return _shown(old, name, decimals), _shown(new, name, decimals)


def _difference(old: Strength, new: Strength, name: str) -> str:
    change: float = getattr(new, name) - getattr(old, name)
    return f"{change:+.{_decimals(old, new, name)}f}" if change else "0"


def _decimals(old: Strength, new: Strength, name: str) -> int:
    """All of them, if the usual ones would hide that the score has moved."""
    return DECIMALS if 0 < abs(getattr(new, name) - getattr(old, name)) < 1e-6 else _usual(new)


def _usual(strength: Strength) -> int:
    return 6 if strength.exact else 4


def _shown(strength: Strength, name: str, decimals: int | None = None) -> str:
    return f"{getattr(strength, name):.{decimals or _usual(strength)}f}"
