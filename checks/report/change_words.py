"""Whether a player got weaker or stronger, and by which decision, in plain sentences."""

from typing import NamedTuple

from ..model.comparison import ChangedDecision, ChangedMix, Comparison, MixOrSquare, ShownDecision
from ..model.record import LeftOut
from ..model.scores import Criterion, Strength, StrengthChange
from ..model.text import count, listed
from . import mix_words
from .strength_words import FORFEITS, SCORES, difference, old_and_new
from .words import not_judged, purses, tie_choice

SAME_FOLDER = (
    "Both ran in this folder, so the old one may have used the new one's modules or data. If it is "
    "in another checkout, name that with --old-folder."
)
SAME_IMPORTS = (
    "If that is a surprise, see whether both load the same code from an installed package or from "
    "PYTHONPATH, which --old-folder does not change."
)
_SCORE: dict[Criterion, str] = {
    "best": "its score against the best opponent",
    "overall": "its overall score",
}


def verdict(name: str, than: str, old: Strength, new: Strength, change: StrengthChange) -> str:
    def moves(criteria: list[Criterion], verb: str, forfeits: str) -> str:
        return listed(
            f"{_SCORE[criterion]} {verb} from {' to '.join(old_and_new(old, new, criterion))}"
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
        best = "is the same" if old.best == new.best else f"moved by {difference(old, new, 'best')}"
        said = (
            f"is about as strong as {than}: its score against the best opponent {best}, and "
            f"its overall score moved by {difference(old, new, 'overall')}, within the margin "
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


def _answer(made: ShownDecision) -> str:
    if made.bid is None:
        return "raises an error or gives no legal bid, which forfeits"
    square = "no square of the board" if made.square is None else f"square {made.square}"
    return (
        f"bids {made.bid} for {square}{tie_choice(made.spend)}{', which forfeits' * made.forfeits}"
    )
