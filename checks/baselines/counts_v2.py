"""A baseline of version 2 counted fewer answers, so a run is counted its way to be compared.

It left out the second asking, and took errors in claims and in decisions together. In live games
it counted the states with a faulty claim, but no more of them than there were games.
"""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from ...solvers.rules import Seat
from ..ask.answers import Answers
from ..judge.definition import Grade
from ..judge.log import Log
from ..judge.tally import count
from ..model.terms import Kind
from .counting import Count, Counts, Measure


def like_with_like(
    faults: dict[Kind, int], now: Counts, log: Log, seat: Seat
) -> Iterator[tuple[list[Measure], int, Count]]:
    """Some measures that are counted as one, their count in the baseline, and their count now."""
    its_way = _counts(log, seat)
    for measure, counted in now.items():
        alike = [other for other in now if other.kinds == measure.kinds]
        if not any(map(faults.get, measure.kinds)):  # none is none, by any way of counting
            yield [measure], 0, counted
        elif measure is alike[0] and not measure.kinds[1:]:
            (kind,) = measure.kinds
            trials = counted.trials if log.games else sum(now[other].trials for other in alike)
            yield alike, faults[kind], counted._replace(faulty=its_way[kind], trials=trials)


def _counts(log: Log, seat: Seat) -> Counter[Kind]:
    found: Counter[Kind] = Counter()
    games = [one for one in log.games[: log.coverage.games] if one.seat == seat]
    for one in games:
        found.update({one.kind_of_mistake(log.game, at) for at in one.history.mistakes})
    pages = (p for p in log.pages(seat) if p.tally.groups and not (games and p.op == "play"))
    for answers in log.read(pages):
        found.update(count(log.game, _first_answers(answers, log.coverage.repeat)).counts)
    return Counter({kind: min(n, len(games)) for kind, n in found.items()}) if games else found


def _first_answers(answers: Answers, how_many: int) -> Answers:
    """The same rows, with all but the first few in each state taken for right."""
    keys = answers.boards << 32 | answers.states
    order = np.argsort(keys, kind="stable")
    is_first = np.empty(len(keys), np.bool_)
    is_first[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order]) < how_many
    first = Answers(answers.batches)
    first.grades = np.where(is_first, answers.grades, np.uint8(Grade.RIGHT))
    first.groups = answers.groups * is_first
    return first
