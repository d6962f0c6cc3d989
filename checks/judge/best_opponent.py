"""What the engine gets against the best opponent, who knows every answer that it gave."""

from collections.abc import Iterable

import numpy as np

from ...solvers.brute.table import LOSS, Table
from ...solvers.rules import Seat
from ..engines.values import UNASKED
from ..states import Truth
from ..survey.blocks import Block
from ..survey.sheet import Sheet
from .branches import Branches
from .safety import secured


def results_against_best(
    truth: Truth, seat: Seat, last_layer_first: Iterable[tuple[Block, list[Sheet]]]
) -> Table:
    """Where the engine was not asked it is taken to be perfect, so it is never blamed unheard."""
    perfect = truth.with_luck(seat)
    results = Table(truth.tree.size, truth.purses.size)
    results.row_of[:] = np.array(list(map(results.number, perfect.rows)))[perfect.row_of]
    for block, sheets in last_layer_first:
        least = at_best = perfect[block.boards]
        for sheet in sheets:
            ways = Branches(truth, seat, block.boards, sheet.decisions)
            gets = np.maximum(secured(ways, results).least, LOSS)
            least = np.minimum(least, np.maximum(gets, at_best * (sheet.codes("play") == UNASKED)))
        results.row_of[block.boards] = list(map(results.number, least))
    return results
