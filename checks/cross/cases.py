"""What a check yields, and how it visits every board without doing equal work twice."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ...solvers.brute.table import Array, alike
from ...solvers.rules import Seat
from ..model.terms import RESULTS


class Cases(NamedTuple):
    """How many were checked and how many failed. The other fields show one that did."""

    checked: int
    failures: int = 0
    board: int | str = 0  # by name, if the solvers differ on which boards there are
    about: str = ""
    said: Mapping[str, object] = {}
    odd: str | None = None  # the solver to blame
    where: tuple[Seat, int] | None = None  # a seat, and a state as it sees it


class Alike(NamedTuple):
    """Boards that give a check the same inputs, and the deepest of them."""

    board: int
    size: int


def alike_boards(boards: Array, *inputs: Array) -> Iterator[Alike]:
    """Each input has an entry for every board of the game."""
    if boards.size:
        deepest_first = boards[::-1]
        first, same = alike(*(column[deepest_first] for column in inputs))
        yield from map(Alike, deepest_first[first].tolist(), np.bincount(same).tolist())


def odd_one_out(said: Mapping[str, object]) -> str | None:
    """The one name whose answer differs while all the others agree, or None."""
    votes = Counter(said.values())
    alone = [name for name, answer in said.items() if votes[answer] == 1]
    return alone[0] if len(votes) == 2 and len(alone) == 1 else None


def must_agree(same: Alike, about: str, said: Mapping[str, object], odd: str = "") -> Cases:
    """One case for each board of the group. `odd` is who to blame, if not the minority."""
    first, *others = said.values()
    if all(other == first for other in others):
        return Cases(same.size)
    return Cases(same.size, same.size, same.board, about, said, odd or odd_one_out(said))


def no_state_is_wrong(
    same: Alike, about: str, rows: Mapping[str, Array], wrong: Array, odd: str
) -> Cases:
    """One case for each state of each board. The rows hold results, in X's order of states."""
    cases, failures = same.size * len(wrong), same.size * int(np.count_nonzero(wrong))
    if not failures:
        return Cases(cases)
    state = int(wrong.argmax())
    said = {name: RESULTS[int(row[state])] for name, row in rows.items()}
    return Cases(cases, failures, same.board, about, said, odd, ("X", state))
