"""The cross-check: solve three ways, run the catalogue, and sum it up."""

from collections.abc import Callable
from itertools import groupby

import numpy as np

from ...solvers.brute.solve import solve
from ...solvers.brute.table import WIN
from ...solvers.rules import SEATS, Rules
from ..errors import OwnFault
from ..report.record import RESULTS, Band, CheckResult, CrossCheck, Disagreement, SolverRole
from ..states import EMPTY_BOARD, Truth, by_stake, holders
from ..text import one_line
from .answers import Answers
from .apart import Crash, Results, attempt, solving_apart
from .cases import groups
from .catalogue import CATALOGUE, deepest_first

MOST_EXAMPLES = 12


def search(rules: Rules) -> Truth | Crash:
    return attempt(solve, rules)


def cross_check(
    rules: Rules, brute: Truth | Crash, others: Callable[[], Results]
) -> tuple[CrossCheck, Answers | None]:
    """The record, and the solvers' answers unless one of them crashed."""
    record = CrossCheck(solvers=_roles(rules))
    results: Results = others() | {"brute": brute}
    crashes = {name: one_line(r.reason) for name, r in results.items() if isinstance(r, Crash)}
    covers = "Each solver runs to its end."
    record.checks.append(CheckResult("solvers_finish", covers, len(results), len(crashes)))
    answers = None
    for name, reason in crashes.items():
        crash = Disagreement("solvers_finish", "." * rules.cells, None, {name: reason}, name)
        crash.about = "a solver that raised"
        record.examples.append(crash)
    if not crashes:
        answers = Answers(results["brute"], results["integer"], *results["exact"])
        for check in CATALOGUE:
            result, examples = check.run(answers)
            record.checks.append(result)
            record.examples += examples
        record.boards = answers.truth.tree.size
        record.states = record.boards * answers.truth.purses.size

    record.disagreements = sum(check.failures for check in record.checks)
    blamed = {example.odd_one_out for example in record.examples}
    record.suspects = [role.name for role in record.solvers if role.name in blamed]
    record.examples = sorted(record.examples, key=deepest_first)[:MOST_EXAMPLES]
    if answers and not record.disagreements:
        record.price = str(answers.true_prices["X"][EMPTY_BOARD])
        record.bands = _bands(answers.truth)
        record.needs_chance = _states_that_need_chance(answers.truth)
    return record, answers


def cross_check_apart(rules: Rules) -> tuple[CrossCheck, Answers | None]:
    with solving_apart(rules) as others:
        return cross_check(rules, search(rules), others)


def agreed(rules: Rules) -> Answers:
    """The solved game, for commands that have nothing to say unless the solvers agree."""
    record, answers = cross_check_apart(rules)
    if record.disagreements or answers is None:
        raise OwnFault("the solvers disagree. `bidcheck audit` under these rules shows where.")
    return answers


def _roles(rules: Rules) -> list[SolverRole]:
    if rules.priced:
        integer, exact = "the price recursion in whole coins", "fractions, derived by sympy"
    else:
        integer = "a recursion on " + ("sets of purses" if rules.min_bid else "exact thresholds")
        exact = "prices only, which do not decide single coins under these rules"
    return [
        SolverRole("integer", integer, True),
        SolverRole("exact", exact, rules.priced),
        SolverRole("brute", "every bid against every reply, and self-play", True),
    ]


def _bands(truth: Truth) -> list[Band]:
    bands: list[Band] = []
    for token in holders(truth.rules):
        x, o = (truth.guarantees(s)[EMPTY_BOARD][by_stake(truth, s, token)] for s in SEATS)
        pairs = [(int(a), int(b)) for a, b in zip(x, o, strict=True)]
        for (for_x, for_o), run in groupby(range(len(pairs)), pairs.__getitem__):
            stakes = list(run)
            bands.append(Band(stakes[0], stakes[-1], RESULTS[for_x], RESULTS[for_o], token))
    return bands


def _states_that_need_chance(truth: Truth) -> int:
    """Where the guarantees do not meet. Under unknown ties: even if ties go one seat's way."""
    x, o = truth.guarantees("X"), truth.with_luck("O")
    return sum(
        size * int(np.count_nonzero(x[board] + o[board][truth.purses.as_other_sees] < WIN))
        for board, size in groups(np.arange(truth.tree.size), x.row_of, o.row_of)
    )
