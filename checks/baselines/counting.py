"""What a baseline of counts counts. Each count is of independent trials, for `sign_test.py`.

In a sweep a trial is one question in one state. In live games it is a whole game, since the
decisions of one game hang together. A trial that was heard twice is faulty if either answer is.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from ...solvers.rules import Seat
from ..judge.causes import CAUSES, Cause
from ..judge.log import Log
from ..judge.tally import Group, Tally, is_of_kind
from ..model.terms import DRAW, UNSAFE, WIN, Kind, Op

if TYPE_CHECKING:  # so that a sweep spends no time importing it
    from ..ask.live import PlayedGame


class Measure(NamedTuple):
    """One thing that is counted for a seat."""

    name: str  # in the baseline's file, and in the report
    op: Op
    kinds: tuple[Kind, ...]
    # Whether it counts only one claim of each game, drawn by chance. Once nearly every game has
    # some faulty claim, only such a count can still rise.
    is_sampled: bool = False

    @property
    def sampled(self) -> Measure:
        return self._replace(name=f"{self.name}_sampled", is_sampled=True)

    @staticmethod
    def of(cause: Cause) -> Measure:
        return Measure(cause.kind if cause.op == "play" else cause.name, cause.op, (cause.kind,))


class Count(NamedTuple):
    faulty: int
    trials: int
    at_worst: int  # how many would be faulty for an engine that errs at its first chance


Counts = dict[Measure, Count]
ANY_UNSAFE = Measure("unsafe", "play", UNSAFE)


def counts(log: Log, seat: Seat) -> Counts:
    return _in_games(log, seat) if log.games else _in_states(log, seat)


def _measures(op: Op) -> list[Measure]:
    return list(dict.fromkeys(Measure.of(cause) for cause in CAUSES if cause.op == op))


def _in_states(log: Log, seat: Seat) -> Counts:
    found: Counts = {}
    for op in log.coverage.questions:
        tally = Tally.total(page.tally for page in log.pages(seat, op))
        trials, draws = tally.decisions + tally.claims, tally.at_stake - tally.wins
        at_worst = {"win_lost": tally.wins, "draw_lost": draws, ANY_UNSAFE.name: tally.at_stake}
        faulty = dict.fromkeys(_measures(op) + [ANY_UNSAFE] * (op == "play"), 0)
        for answers in log.read(page for page in log.pages(seat, op) if page.tally.groups):
            for measure in faulty:
                has_one = answers.any_in_state(is_of_kind(answers.groups, measure.kinds))
                faulty[measure] += int(has_one[answers.worst_rows].sum())
        found |= {m: Count(n, trials, at_worst.get(m.name, trials)) for m, n in faulty.items()}
    return found


def _in_games(log: Log, seat: Seat) -> Counts:
    games = [one for one in log.games if one.seat == seat]
    faulty: dict[str, set[int]] = defaultdict(set)  # by the measure's name: the games' numbers
    first_at_stake: dict[int, int] = {}  # by game: the first win or draw that it could force
    for one in games:
        for at in one.history.mistakes:
            faulty[one.kind_of_mistake(log.game, at)].add(one.number)
        for position in one.history.positions[: len(one.answers)]:
            if (guarantee := log.game.guarantee(position, seat)) >= DRAW:
                first_at_stake.setdefault(one.number, guarantee)
    faulty[ANY_UNSAFE.name] = faulty["win_lost"] | faulty["draw_lost"]

    measures = [*_measures("play"), ANY_UNSAFE]
    for op in log.coverage.questions[1:]:
        measures += [*_measures(op), *(measure.sampled for measure in _measures(op))]
        for measure, number in _faulty_claims(log, seat, op, games):
            faulty[measure.name].add(number)

    trials, stakes = len({one.number for one in games}), list(first_at_stake.values())
    at_worst = {"win_lost": stakes.count(WIN), "draw_lost": stakes.count(DRAW)}
    at_worst[ANY_UNSAFE.name] = len(stakes)
    return {m: Count(len(faulty[m.name]), trials, at_worst.get(m.name, trials)) for m in measures}


def _faulty_claims(
    log: Log, seat: Seat, op: Op, games: list[PlayedGame]
) -> Iterator[tuple[Measure, int]]:
    """For each one, the measures that count it, with the number of its game."""
    sampled: dict[int, int] = {}  # by game: the board of its sampled claim
    for one in games:
        board = Random(f"{log.seed} {one.number} claim").choice(one.answers).batch.board
        sampled.setdefault(one.number, board)
    for claims in log.read(log.pages(seat, op)):  # each batch is one claim, in one game
        for batch, key in zip(claims.batches, claims.groups.tolist(), strict=True):
            if key:
                measure = Measure.of(Group.of(seat, key).cause)
                yield measure, batch.round
                if batch.board == sampled[batch.round]:
                    yield measure.sampled, batch.round
