"""The checks, listed once for `bidcheck audit` and for pytest."""

import heapq
import traceback
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

import numpy as np

from ...solvers.brute.table import Array
from ...solvers.rules import Rules
from ..model.cross_check import CheckResult, Disagreement
from ..truth.boards import EMPTY_BOARD
from ..truth.solutions import Solutions
from . import agreement, boundary, laws
from .cases import Cases

EXAMPLES_FOR_A_CHECK = 3


def _if_priced(rules: Rules) -> str | None:
    return None if rules.priced else "prices do not decide single coins under these rules"


def _if_determined(rules: Rules) -> str | None:
    return None if rules.determined else "these rules do not promise it"


def _if_only_lines_count(rules: Rules) -> str | None:
    plain = rules.min_bid == 0 and rules.full_board == "draw"
    return None if plain else "prices allow for no minimum bid and no win by coins"


class Check(NamedTuple):
    sweep: Callable[[Solutions, Array], Iterator[Cases]]
    boards: Literal["all", "open", "empty"] = "all"
    why_not: Callable[[Rules], str | None] = lambda _: None  # a reason to skip it
    follows_moves: bool = False  # and so needs the solvers to agree on which boards there are

    @property
    def name(self) -> str:
        return self.sweep.__name__

    def run(self, solutions: Solutions) -> tuple[CheckResult, list[Disagreement]]:
        covers = (self.sweep.__doc__ or "").splitlines()[0].replace("`", "")
        result = CheckResult(self.name, covers, skipped=self.why_not(solutions.rules))
        if self.follows_moves and not solutions.same_boards:
            result.skipped = "the solvers do not find the same boards"
        if result.skipped:
            return result, []

        boards = solutions.boards
        kind = {"all": True, "open": boards.is_open, "empty": boards.marks == 0}[self.boards]
        examples: list[Disagreement] = []
        for cases in self._cases(solutions, np.flatnonzero(solutions.shared & kind)):
            result.cases += cases.checked
            result.failures += cases.failures
            if cases.failures:
                examples.append(self._example(solutions, cases))
        return result, heapq.nsmallest(EXAMPLES_FOR_A_CHECK, examples, key=deepest_first)

    def _cases(self, solutions: Solutions, boards: Array) -> Iterator[Cases]:
        try:
            yield from self.sweep(solutions, boards)
        except Exception as error:  # a wrong solver can hand a check anything at all
            said = {"the check": traceback.format_exception_only(error)[-1].strip()}
            yield Cases(1, 1, EMPTY_BOARD, "a check that raised", said)

    def _example(self, solutions: Solutions, cases: Cases) -> Disagreement:
        board = cases.board if isinstance(cases.board, str) else solutions.boards.names[cases.board]
        said = {name: str(answer) for name, answer in cases.said.items()}
        found = Disagreement(self.name, board, None, said, cases.odd, cases.about)
        if cases.where:
            position = solutions.states.position(board, *cases.where)
            _, found.stake, found.o_coins, found.token = position
        return found


def deepest_first(example: Disagreement) -> tuple[int, bool]:
    """Errors spread from the end of the game to its start, so the deepest is nearest the cause."""
    return example.board.count("."), example.stake is None


CATALOGUE = (
    Check(agreement.same_boards),
    Check(agreement.same_guarantees),
    Check(agreement.same_prices),
    Check(agreement.same_bids, "open"),
    Check(agreement.order_of_bids_is_no_help, why_not=_if_determined),
    Check(agreement.self_play_ends_as_predicted),
    Check(boundary.tie_loser_needs_more, "open", _if_priced, follows_moves=True),
    Check(boundary.tie_winner_needs_as_much, "open", _if_priced, follows_moves=True),
    Check(boundary.whole_pot_buys_nothing, "open", _if_priced, follows_moves=True),
    Check(boundary.coins_track_the_price, "open", _if_only_lines_count),
    Check(laws.turning_changes_nothing, follows_moves=True),
    Check(laws.colours_swap, follows_moves=True),
    Check(laws.draw_band_is_not_negative),
    Check(laws.coins_are_conserved, "open"),
    Check(laws.bid_balances_the_auction, "open", follows_moves=True),
    Check(laws.coin_flips_give_the_price, follows_moves=True),
    Check(laws.poorman_formula_is_as_published, "empty"),
    Check(laws.poorman_ratios_are_as_published, follows_moves=True),
)
