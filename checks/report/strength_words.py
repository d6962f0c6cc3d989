"""Scores as a table and in plain sentences, written once for every format."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...solvers.rules import Rules, Seat
from ..model.comparison import Comparison
from ..model.record import Report
from ..model.scores import DECIMALS, Strength, StrengthChange
from ..model.terms import OPPONENTS
from ..model.text import count

SCORES = (*OPPONENTS, "overall")
MEANING = (
    "A win scores 1, a draw 1/2 and a loss 0. The best opponent sees each decision and makes the "
    "reply that hurts most, the random one bids and places at random, and the careless one tosses "
    "a coin between the two at each auction. Overall is the mean of the three."
)
YARDSTICK = " The last column is for the built-in perfect player."
WITHOUT_DICE = (
    " The last column is for a player that makes no mistake but never bids at random. Best play "
    "may score more."
)
MILDER = "A sample has milder opponents than exact scores have, so do not compare the two."
DICE = "An opponent knows the weights that `bids` gives, but not the bid that is drawn."
FORFEITS = "an illegal decision or an error in its own games"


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
    said += f" {MILDER}" * (not own.exact)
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
        rows += (
            [name, *old_and_new(old, new, name), difference(old, new, name)] for name in SCORES
        )
    else:
        rows = [["opponent", "engine"], *([name, _shown(new, name)] for name in SCORES)]
    notes = [MEANING, *_sampling(new, change), *_value(old, new)]
    if perfect:
        name, note = ("never random", WITHOUT_DICE) if new.needs_chance else ("perfect", YARDSTICK)
        notes[0] += note
        for row, cell in zip(rows, [name, *(_shown(perfect, n) for n in SCORES)], strict=True):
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
            "against each opponent, whose careful replies go by the solved game: they punish a "
            "mistake, but cannot steer towards one. The sampling error (one sigma) of a score is "
            f"at most {strength.error:.4f}."
        )
    if change and change.detectable_fall:
        best, overall = change.allowed["best"], change.allowed["overall"]
        yield (
            f"In this run a change counts beyond {overall:.4f} overall, or {best:.4f} against the "
            f"best opponent. A true fall of {change.detectable_fall} overall is caught at least 19 "
            "times in 20. An unchanged engine seems weaker less than once in 1,000 runs, unless "
            "it forfeits so rarely that the old sample missed it."
        )


def old_and_new(old: Strength, new: Strength, name: str) -> tuple[str, str]:
    decimals = _decimals(old, new, name)
    return _shown(old, name, decimals), _shown(new, name, decimals)


def difference(old: Strength, new: Strength, name: str) -> str:
    change: float = getattr(new, name) - getattr(old, name)
    return f"{change:+.{_decimals(old, new, name)}f}" if change else "0"


def _decimals(old: Strength, new: Strength, name: str) -> int:
    """All of them, if the usual ones would hide that the score has moved."""
    return DECIMALS if 0 < abs(getattr(new, name) - getattr(old, name)) < 1e-6 else _usual(new)


def _usual(strength: Strength) -> int:
    return 6 if strength.exact else 4


def _shown(strength: Strength, name: str, decimals: int | None = None) -> str:
    return f"{getattr(strength, name):.{decimals or _usual(strength)}f}"
