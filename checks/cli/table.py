"""`bidcheck table`."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from msgspec.structs import replace

from ..cross.run import at_pot, solve_and_check
from ..model import files
from ..model.boards import read_board
from ..model.errors import Refusal
from ..model.overwriting import check_output, save
from ..model.progress import progress
from ..play.table import HEADER, as_csv, rows_of
from ..settings.lookup import named_in_settings, settings_for
from ..settings.parsing import read_range
from ..settings.rules import LARGEST_POT, check_limits
from ..truth.game import SolvedGame
from ..truth.results import Array


def run(path: str, pots: str | None, position: str | None, **given: Any) -> int:
    rules = settings_for(given).rules
    board = None if position is None else read_board(position, rules)
    each = None if pots is None else read_range("--pots", pots, LARGEST_POT[rules.payment])
    if each:
        check_limits(replace(rules, pot=each[-1]))
        if not board or given["pot"] is not None:
            raise Refusal("--pots needs --position, and takes the place of --pot")
    check_output(file := files.File.at(path), named_in_settings())
    game = solve_and_check(replace(rules, pot=each[0]) if each else rules)
    boards = np.array([game.boards.numbers[board]]) if board else np.arange(game.boards.size)
    if each:
        save(file, as_csv(("pot", *HEADER), _at_each_pot(game, each, boards)))
    else:
        save(file, as_csv(HEADER, rows_of(game, boards)))
    return 0


def _at_each_pot(game: SolvedGame, pots: range, boards: Array) -> Iterator[list[object]]:
    with progress("SolverProcesses", len(pots), "pots") as advance:
        for pot in pots:
            yield from ([pot, *row] for row in rows_of(at_pot(game, pot), boards))
            advance(1)
