"""The cross-check: solve three ways, run the catalogue, and sum it up."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from itertools import groupby
from threading import Event, Lock, Thread
from time import perf_counter, thread_time
from typing import Any

import numpy as np
from msgspec.structs import replace

from ...solvers.brute.selfplay import self_play
from ...solvers.brute.solve import solve
from ...solvers.rules import SEATS, Rules
from ..model.cross_check import Band, CheckResult, CrossCheck, Disagreement, SolverRole
from ..model.errors import InternalError
from ..model.terms import RESULTS, WIN, holders
from ..model.text import one_line
from ..model.threads import result_of
from ..truth.boards import EMPTY_BOARD
from ..truth.game import SolvedGame
from ..truth.processes import Crash, SolverProcesses, attempt
from ..truth.solutions import Solutions
from .agreement import same_guarantees
from .cases import alike_boards
from .catalogue import CATALOGUE, Check, deepest_first

MOST_EXAMPLES = 12


class CrossChecker:
    """The brute solver's `game`. Nothing from it may be reported unless the cross-check passes.

    The cross-check waits for the other solvers. It can run in a thread while an engine is asked.
    """

    def __init__(self, solvers: SolverProcesses) -> None:
        self._solvers, self._started = solvers, perf_counter()
        self._begun, self._record = Lock(), Future[CrossCheck]()
        self._solutions: Solutions | None = None
        self.finished = Event()  # set once all three solvers are done, before they are compared
        self._brute = brute = attempt(solve, solvers.rules)
        self.game = None if isinstance(brute, Crash) else SolvedGame(brute, self.solutions)

    def cross_check(self) -> CrossCheck:
        """The first call compares the solvers. Any other waits for it, and gets its record."""
        if self._begun.acquire(blocking=False):
            try:
                self._record.set_result(self._compare())
            except BaseException as error:
                self._record.set_exception(error)
        return result_of(self._record)

    def check_meanwhile(self, on_failure: Callable[[], object]) -> None:
        """Run the cross-check in a thread, and call `on_failure` unless it passes."""

        def check() -> None:
            with suppress(BaseException):  # the next call of `cross_check` raises it again
                if self.cross_check().passed:
                    return
            on_failure()

        Thread(target=check, daemon=True).start()

    def solutions(self) -> Solutions:
        self.cross_check()
        assert self._solutions, "a solver raised"
        return self._solutions

    def _compare(self) -> CrossCheck:
        brute, rules = self._brute, self._solvers.rules
        played = brute if isinstance(brute, Crash) else attempt(self_play, brute)
        outputs: dict[str, Any] = self._solvers.finish() | {"brute": played}
        self.finished.set()
        record = CrossCheck(solvers=_roles(rules))
        for name, output in outputs.items():
            if isinstance(output, Crash):
                said, about = {name: one_line(output.reason)}, "a solver that raised"
                crash = Disagreement("solvers_finish", "." * rules.cells, None, said, name, about)
                record.examples.append(crash)
        covers, crashes = "Each solver runs to its end.", len(record.examples)
        result = CheckResult("solvers_finish", covers, len(outputs), crashes)
        result.seconds = perf_counter() - self._started
        record.checks.append(result)
        if not (crashes or isinstance(brute, Crash) or isinstance(played, Crash)):
            self._solutions = Solutions(brute, played, outputs["integer"], *outputs["exact"])
            for check in CATALOGUE:
                started = thread_time()  # other threads may be grading an engine meanwhile
                result, examples = check.run(self._solutions)
                result.seconds = thread_time() - started
                record.checks.append(result)
                record.examples += examples
        return _summed_up(record, self._solutions)


def solve_and_check(rules: Rules) -> SolvedGame:
    """Raises InternalError unless the solvers agree."""
    with SolverProcesses(rules) as solvers:
        checker = CrossChecker(solvers)
        if checker.game and checker.cross_check().passed:
            return checker.game
    if crashes := checker.cross_check().crashes:
        raise InternalError(
            "; ".join(f"the {name} solver could not run: {why}" for name, why in crashes)
        )
    raise InternalError("the solvers disagree. `bidcheck audit` under these rules shows where.")


def at_pot(game: SolvedGame, pot: int) -> SolvedGame:
    """The same game with another pot. Its boards and prices stand, and its states are compared."""
    rules = replace(game.rules, pot=pot)
    if rules == game.rules:
        return game
    if rules.priced:
        return solve_and_check(rules)
    solutions = game.solutions().at_pot(rules)
    if Check(same_guarantees).run(solutions)[0].failures:
        raise InternalError(
            f"the solvers disagree. `bidcheck audit --pot {pot}` under these rules shows where."
        )
    return SolvedGame(solutions.brute, lambda: solutions)


def _summed_up(record: CrossCheck, solutions: Solutions | None) -> CrossCheck:
    record.disagreements = sum(check.failures for check in record.checks)
    blamed = {example.odd_one_out for example in record.examples}
    record.suspects = [role.name for role in record.solvers if role.name in blamed]
    record.examples = sorted(record.examples, key=deepest_first)[:MOST_EXAMPLES]
    if solutions:
        record.boards = solutions.boards.size
        record.states = solutions.boards.size * solutions.states.size
    if solutions and not record.disagreements:
        record.price = str(solutions.true_prices["X"][EMPTY_BOARD])
        record.bands = bands_of(solutions)
        record.needs_chance = _states_that_need_chance(solutions)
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


def bands_of(solutions: Solutions) -> list[Band]:
    """Who wins from the empty board, by stake."""
    brute, states, bands = solutions.brute, solutions.states, list[Band]()
    for token in holders(solutions.rules):
        x, o = (brute.guarantees(s)[EMPTY_BOARD][states.by_stake(s, token)] for s in SEATS)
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
