"""The cross-check: solve three ways, run the catalogue, and sum it up."""

from functools import cache, partial
from itertools import groupby
from threading import Lock
from time import perf_counter, thread_time

import numpy as np
from msgspec.structs import replace

from ...solvers.rules import SEATS, Rules
from ..model.errors import OwnFault
from ..model.record import Band, CheckResult, CrossCheck, Disagreement, SolverRole
from ..model.terms import RESULTS, WIN, holders
from ..model.text import one_line
from ..truth.boards import EMPTY_BOARD
from ..truth.game import SolvedGame
from ..truth.processes import SOLVERS, Crash, Solving
from ..truth.solutions import Solutions
from .agreement import same_guarantees
from .cases import alike_boards
from .catalogue import CATALOGUE, Check, deepest_first

MOST_EXAMPLES = 12


class Solved:
    """What the solvers found. Nothing from `game` may be reported unless the cross-check passes."""

    def __init__(self, solving: Solving) -> None:
        started, outputs = perf_counter(), solving.finish()
        self.timings = {"solvers_finish": perf_counter() - started}  # each check's seconds
        crashes = {name: one_line(s.reason) for name, s in outputs.items() if isinstance(s, Crash)}
        self.game = None if crashes else SolvedGame(Solutions(outputs))
        self._compare = cache(partial(_compare, self, solving.rules, crashes))
        self._lock = Lock()

    def cross_check(self) -> CrossCheck:
        """The first call compares the solvers. Any other waits for it, and gets its record."""
        with self._lock:
            return self._compare()


def agreed(rules: Rules) -> SolvedGame:
    """For whatever has nothing to say unless the solvers agree."""
    with Solving(rules) as solving:
        solved = Solved(solving)
    if not (solved.game and solved.cross_check().passed):
        raise OwnFault("the solvers disagree. `bidcheck audit` under these rules shows where.")
    return solved.game


def at_pot(game: SolvedGame, pot: int) -> SolvedGame:
    """The same game with another pot. Its boards and prices stand, and its states are compared."""
    rules = replace(game.rules, pot=pot)
    if rules == game.rules or rules.priced:
        return game if rules == game.rules else agreed(rules)
    solutions = game.solutions.at_pot(rules)
    if Check(same_guarantees).run(solutions)[0].failures:
        raise OwnFault(
            f"the solvers disagree. `bidcheck audit --pot {pot}` under these rules shows where."
        )
    return SolvedGame(solutions)


def _compare(solved: Solved, rules: Rules, crashes: dict[str, str]) -> CrossCheck:
    record = CrossCheck(solvers=_roles(rules))
    covers = "Each solver runs to its end."
    record.checks.append(CheckResult("solvers_finish", covers, len(SOLVERS), len(crashes)))
    for name, reason in crashes.items():
        crash = Disagreement("solvers_finish", "." * rules.cells, None, {name: reason}, name)
        crash.about = "a solver that raised"
        record.examples.append(crash)
    if game := solved.game:
        for check in CATALOGUE:
            started = thread_time()  # other threads may be grading an engine meanwhile
            result, examples = check.run(game.solutions)
            solved.timings[check.name] = thread_time() - started
            record.checks.append(result)
            record.examples += examples
        record.boards, record.states = game.boards.size, game.boards.size * game.states.size

    record.disagreements = sum(check.failures for check in record.checks)
    blamed = {example.odd_one_out for example in record.examples}
    record.suspects = [role.name for role in record.solvers if role.name in blamed]
    record.examples = sorted(record.examples, key=deepest_first)[:MOST_EXAMPLES]
    if game and not record.disagreements:
        record.price = str(game.price("X", EMPTY_BOARD))
        record.bands = _bands(game)
        record.needs_chance = _states_that_need_chance(game.solutions)
    return record


def _roles(rules: Rules) -> list[SolverRole]:
    integer, exact = "the price recursion in whole coins", "fractions, derived by sympy"
    if not rules.priced:
        over = "exact thresholds" if rules.has_thresholds else "sets of purses"
        integer = f"a recursion on {over}"
        exact = "prices only, which do not decide single coins under these rules"
    return [
        SolverRole("integer", integer, True),
        SolverRole("exact", exact, rules.priced),
        SolverRole("brute", "a search over all bids and replies, and self-play", True),
    ]


def _bands(game: SolvedGame) -> list[Band]:
    bands: list[Band] = []
    for token in holders(game.rules):
        x, o = (game.guarantees(s)[EMPTY_BOARD][game.states.by_stake(s, token)] for s in SEATS)
        pairs = [(int(a), int(b)) for a, b in zip(x, o, strict=True)]
        for (for_x, for_o), run in groupby(range(len(pairs)), pairs.__getitem__):
            stakes = list(run)
            bands.append(Band(stakes[0], stakes[-1], RESULTS[for_x], RESULTS[for_o], token))
    return bands


def _states_that_need_chance(solutions: Solutions) -> int:
    """The states where best play needs random bids, even if unknown ties go one seat's way."""
    x, o = solutions.brute.guarantees("X"), solutions.brute.with_luck("O")
    return sum(
        size * int(np.count_nonzero(x[board] + o[board][solutions.states.as_other_sees] < WIN))
        for board, size in alike_boards(np.arange(solutions.boards.size), x.row_of, o.row_of)
    )
