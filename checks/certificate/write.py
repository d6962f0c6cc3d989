"""The solved game as a certificate. `check.py` describes the format."""

import json
from collections.abc import Iterator
from pathlib import Path

import msgspec
import numpy as np

from ...solvers.rules import SEATS, Seat
from ..judge.fast import is_safe
from ..model.auction import free_squares
from ..model.progress import Advance
from ..model.terms import WIN
from ..truth.auctions import Auctions, Decisions
from ..truth.game import SolvedGame
from ..truth.results import Array

SCHEMA = 1
CHECKER = Path(__file__).with_name("check.py")
ROUNDS_OF_SHARING = 3


def certificate(game: SolvedGame, advance: Advance) -> str:
    tables: dict[str, int] = {}
    known: dict[tuple[object, ...], int] = {}

    def entry(seat: Seat, board: int) -> tuple[int, list[int]]:
        results, squares = game.guarantees[seat][board], list[int]()
        key: tuple[object, ...] = (results.tobytes(),)
        if game.boards.is_open[board]:
            squares = game.useful_squares(seat, board, free_squares(game.boards.names[board]))
            key = (seat, game.auction_key(seat, board, squares))
        if key not in known:
            columns = np.vstack([results, *_decisions(game, seat, board, squares)])
            known[key] = tables.setdefault(_compact(list(_runs(columns))), len(tables))
        return known[key], squares

    boards: list[str] = []
    for board, name in enumerate(game.boards.names):
        boards.append(f'"{name}":{_compact({seat: entry(seat, board) for seat in SEATS})}')
        advance(1)
    head = f'"schema": {SCHEMA},\n"rules": {json.dumps(msgspec.to_builtins(game.rules))}'
    lines = [",\n".join(part) for part in (tables, boards)]
    return f'{{{head},\n"tables": [\n{lines[0]}],\n"boards": {{\n{lines[1]}}}}}\n'


def _decisions(game: SolvedGame, seat: Seat, board: int, squares: list[int]) -> Iterator[Array]:
    """Rows by state: the bid, the place and the choice of the first decision, then of the second.

    A state takes the decisions of the first in its stretch if they serve, which keeps runs long.
    """
    if not squares:
        return
    states, results = game.states, game.guarantees[seat][board]
    made = np.vstack([game.least_safe_decisions(seat, board, second=s) for s in (False, True)])
    begins = (np.diff(results, prepend=-1) != 0) | (np.roll(states.theirs, 1) == 0)
    stretch, left = np.cumsum(begins), states.all
    for _ in range(ROUNDS_OF_SHARING):
        firsts = np.diff(stretch[left], prepend=-1) != 0
        shared = made[:, left[firsts][np.cumsum(firsts) - 1]]
        both = Decisions(*shared.reshape(2, 3, -1).swapaxes(0, 1))
        safe = is_safe(Auctions(game, seat, np.array([board]), left, both)).all(axis=0)
        if game.rules.rebids:  # a win takes two different bids, or one that cannot be tied
            bid, second_bid = shared[0], shared[3]
            safe &= (results[left] < WIN) | (bid != second_bid) | (bid > states.theirs[left])
        made[:, left[safe]] = shared[:, safe]
        if not (left := left[~safe & ~firsts]).size:
            break
    made[[1, 4]] = (made[[1, 4], :, None] == squares).argmax(axis=2)
    yield from made


def _runs(columns: Array) -> Iterator[list[object]]:
    starts = np.flatnonzero(np.diff(columns, prepend=-2).any(axis=0))
    lengths: list[int] = np.diff(starts, append=columns.shape[1]).tolist()
    values: list[list[int]] = columns[:, starts].T.tolist()
    for length, (result, *made) in zip(lengths, values, strict=True):
        yield [length, result, *filter(None, [made[:3], made[3:] if made[3:] != made[:3] else []])]


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))
