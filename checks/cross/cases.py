"""What a check yields, and how it visits every board without doing equal work twice."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ...solvers.brute.table import Array, alike
from ...solvers.rules import Seat
from ..report.record import RESULTS, Disagreement
from ..states import coins, holder
from .answers import Answers


class Tally(NamedTuple):
    cases: int
    failures: int = 0
    example: Disagreement | None = None


class Group(NamedTuple):
    """Boards that give a check the same inputs, and the deepest of them."""

    board: int
    size: int


def groups(boards: Array, *inputs: Array) -> Iterator[Group]:
    """Each input has an entry for every board of the game."""
    if boards.size:
        deepest_first = boards[::-1]
        first, group = alike(*(column[deepest_first] for column in inputs))
        yield from map(Group, deepest_first[first].tolist(), np.bincount(group).tolist())


def odd_one_out(said: Mapping[str, object]) -> str | None:
    """The one voice against a majority, if there is such a one."""
    votes = Counter(said.values())
    alone = [name for name, answer in said.items() if votes[answer] == 1]
    return alone[0] if len(votes) == 2 and len(alone) == 1 else None


def example(
    answers: Answers,
    board: int,
    about: str,
    said: Mapping[str, object],
    odd: str | None,
    where: tuple[Seat, int] | None = None,
) -> Disagreement:
    """`where` is a seat and a state as it sees it. The catalogue fills in the check's name."""
    truth = answers.truth
    stake, o_coins = coins(truth, *where) if where else (None, None)
    token = holder(truth, *where) if where else None
    spoken = {name: str(answer) for name, answer in said.items()}
    return Disagreement("", truth.tree.names[board], stake, spoken, odd, about, o_coins, token)


def must_agree(
    answers: Answers, group: Group, about: str, said: Mapping[str, object], odd: str | None = None
) -> Tally:
    """One case for each board of the group. `odd` is who to blame, if not the minority."""
    first, *others = said.values()
    if all(other == first for other in others):
        return Tally(group.size)
    blamed = odd or odd_one_out(said)
    return Tally(group.size, group.size, example(answers, group.board, about, said, blamed))


def no_state_is_wrong(
    answers: Answers, group: Group, about: str, rows: Mapping[str, Array], wrong: Array, odd: str
) -> Tally:
    """One case for each state of each board. The rows hold results, in X's order of states."""
    cases, failures = group.size * len(wrong), group.size * int(np.count_nonzero(wrong))
    if not failures:
        return Tally(cases)
    state = int(wrong.argmax())
    said = {name: RESULTS[int(row[state])] for name, row in rows.items()}
    return Tally(cases, failures, example(answers, group.board, about, said, odd, ("X", state)))
