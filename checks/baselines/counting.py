"""What a baseline of counts counts. Each count is of independent trials, for `sign_test.py`.

In a sweep a trial is one question in one state. In live games it is a whole game, since the
decisions of one game hang together. A trial that was heard twice is faulty if either answer is.
"""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from ...solvers.rules import Seat
from ..ask.answers import Answers
from ..judge.causes import Cause
from ..judge.definition import Grade
from ..judge.log import Log
from ..judge.tally import Group, Tally, count
from ..model.terms import DRAW, UNSAFE, WIN, Kind, Op

ANY_UNSAFE = "unsafe"  # the name of the count of trials with a win or a draw thrown away


class Measure(NamedTuple):
    """One thing that is counted for a seat."""

    name: str
    op: Op
    kind: Kind


class Count(NamedTuple):
    faulty: int
    trials: int
    most: int  # of the trials, those that could be faulty


def measures(op: Op, in_games: bool) -> list[Measure]:
    if op == "play":
        return [Measure(kind, op, kind) for kind in ("illegal", *UNSAFE, "error")]
    kind: Kind = "wrong_price" if op == "price" else "wrong_outcome"
    # A game has several claims. Once most games have a wrong one, only this count can still rise.
    throughout = [Measure(f"{kind}_throughout", op, kind)] if in_games else []
    return [Measure(kind, op, kind), *throughout, Measure(f"{op}_raised", op, "error")]


def measure_of(cause: Cause) -> Measure:
    return Measure(cause.kind if cause.op == "play" else cause.name, cause.op, cause.kind)


def counts(log: Log, seat: Seat) -> dict[str, Count]:
    """By the name of each measure, and ANY_UNSAFE."""
    return _in_games(log, seat) if log.games else _in_states(log, seat)


def _in_states(log: Log, seat: Seat) -> dict[str, Count]:
    found: dict[str, Count] = {}
    for op in log.coverage.questions:
        tally = Tally.total(page.tally for page in log.pages(seat, op))
        trials = tally.decisions + tally.claims
        most = {"win_lost": tally.wins, "draw_lost": tally.at_stake - tally.wins}
        for name, _, kind in measures(op, in_games=False):
            found[name] = Count(tally.counts[kind], trials, most.get(name, trials))
        if op == "play":
            found[ANY_UNSAFE] = Count(
                sum(map(tally.counts.__getitem__, UNSAFE)), trials, tally.at_stake
            )
    return found


def _in_games(log: Log, seat: Seat) -> dict[str, Count]:
    faulty: dict[str, set[int]] = defaultdict(set)  # the games' numbers
    had: dict[int, set[int]] = defaultdict(set)  # by guarantee, the games in which it was held
    for one in (one for one in log.games if one.seat == seat):
        for at in one.history.mistakes:
            faulty[one.kind_of_mistake(log.game, at)].add(one.number)
        for position in one.history.positions[: len(one.answers)]:
            had[log.game.guarantee(position, seat)].add(one.number)
    faulty[ANY_UNSAFE] = faulty["win_lost"] | faulty["draw_lost"]

    for op in log.coverage.questions[1:]:
        with_a_right_claim: set[int] = set()
        for claims in log.read(log.pages(seat, op)):  # each batch is one claim, in one game
            for batch, key in zip(claims.batches, claims.groups.tolist(), strict=True):
                if key:
                    faulty[measure_of(Group.of(seat, key).cause).name].add(batch.round)
                else:
                    with_a_right_claim.add(batch.round)
        faulty[f"wrong_{op}_throughout"] = faulty[f"wrong_{op}"] - with_a_right_claim

    trials = len(set[int]().union(*had.values()))
    most = {"win_lost": had[WIN], "draw_lost": had[DRAW], ANY_UNSAFE: had[WIN] | had[DRAW]}
    names = [m.name for op in log.coverage.questions for m in measures(op, in_games=True)]
    return {
        name: Count(len(faulty[name]), trials, len(most[name]) if name in most else trials)
        for name in (*names, ANY_UNSAFE)
    }


def counts_of_version_2(log: Log, seat: Seat) -> Counter[Kind]:
    """As bidcheck 0.2 counted, for the baselines that it made.

    It left out the second asking, and took errors in claims and in decisions together. In live
    games it counted the states with a faulty claim, but no more of them than there were games.
    """
    found: Counter[Kind] = Counter()
    games = [one for one in log.games[: log.coverage.games] if one.seat == seat]
    for one in games:
        found.update({one.kind_of_mistake(log.game, at) for at in one.history.mistakes})
    pages = (p for p in log.pages(seat) if p.tally.groups and not (games and p.op == "play"))
    for answers in log.read(pages):
        found.update(count(log.game, _first_answers(answers, log.coverage.repeat)).counts)
    return Counter({kind: min(n, len(games)) for kind, n in found.items()}) if games else found


def _first_answers(answers: Answers, how_many: int) -> Answers:
    """The same rows, with all but so many in each state taken for right."""
    keys = answers.boards << 32 | answers.states
    order = np.argsort(keys, kind="stable")
    is_first = np.empty(len(keys), np.bool_)
    is_first[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order]) < how_many
    first = Answers(answers.batches)
    first.grades = np.where(is_first, answers.grades, np.uint8(Grade.RIGHT))
    first.groups = answers.groups * is_first
    return first
