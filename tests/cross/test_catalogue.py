"""The sweep of `bidcheck audit`, as one test for each check and number of marks."""

from copy import copy

import pytest

from bidcheck.checks.cross.catalogue import CATALOGUE
from bidcheck.checks.report import words

LAYERS = {"all": range(10), "open": range(9), "empty": range(1)}
# With fewer than four marks, every seat still has a line to buy.
NO_CASES = {("whole_pot_buys_nothing", marks) for marks in range(4)}


def layer(solutions, marks):
    part = copy(solutions)
    part.shared = solutions.shared & (solutions.boards.marks == marks)
    return part


@pytest.mark.parametrize(
    ("check", "marks"),
    [
        pytest.param(check, marks, id=f"{check.name}-{marks}-marks")
        for check in CATALOGUE
        for marks in LAYERS[check.boards]
        if (check.name, marks) not in NO_CASES
    ],
)
def test_check(solutions, check, marks):
    result, examples = check.run(layer(solutions(), marks))
    shown = [
        "\n".join([words.disagreement(e), *words.board_rows(e.board, 3), str(e.answers)])
        for e in examples
    ]
    assert result.failures == 0, shown[0]
    assert result.cases > 0


def test_the_layers_add_up_to_every_state(solutions):
    sweep = next(check for check in CATALOGUE if check.name == "same_guarantees")
    assert sum(sweep.run(layer(solutions(), n))[0].cases for n in range(10)) == 9_620_289
