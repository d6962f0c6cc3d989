"""The record of the cross-check."""

from msgspec import Struct

from ...solvers.rules import Seat
from .terms import Result


class Disagreement(Struct):
    check: str
    board: str
    stake: int | None
    answers: dict[str, str]
    odd_one_out: str | None = None
    about: str = ""
    o_coins: int | None = None
    token: Seat | None = None


class CheckResult(Struct, dict=True):
    name: str
    covers: str
    cases: int = 0
    failures: int = 0
    skipped: str | None = None  # the reason
    # How long the check took, for JUnit. With no annotation it is not a field, so the JSON, `==`
    # and copies leave it out. `dict=True` lets it be set.
    seconds = 0.0


class SolverRole(Struct):
    name: str
    method: str
    decides_states: bool


class Band(Struct):
    """A run of stakes on the empty board, with each seat's guarantee there."""

    first: int
    last: int
    x: Result
    o: Result
    token: Seat | None = None


class CrossCheck(Struct):
    states: int = 0
    boards: int = 0
    disagreements: int = 0
    solvers: list[SolverRole] = []
    checks: list[CheckResult] = []
    examples: list[Disagreement] = []
    suspects: list[str] = []
    price: str | None = None  # of the empty board
    bands: list[Band] = []
    needs_chance: int = 0

    @property
    def passed(self) -> bool:
        return bool(self.checks) and not self.disagreements

    @property
    def crashes(self) -> list[tuple[str, str]]:
        """Each solver that raised, and its error. If there is one, nothing was compared."""
        raised = (example for example in self.examples if example.check == "solvers_finish")
        return [pair for example in raised for pair in example.answers.items()]
