"""The one record of a run. Its fields are the JSON report, and every other format is drawn from it.

Text from an engine is made visible (see `text.py`) before it gets here.
"""

from typing import Literal

from msgspec import Struct, field

from ...solvers.rules import Rules, Seat
from .coverage import Coverage
from .cross_check import CrossCheck
from .drawing import Drawn
from .failure import INTERRUPTED, Failure
from .finding import (
    Finding,
    Novelty,
    Start,
)
from .scores import Strength, StrengthChange
from .terms import Compare, Kind, Op, Result, Scope

SCHEMA = 1

Status = Literal["pass", "fail", "refused", "incomplete", "solvers_disagree"]
EXIT_CODES: dict[Status, int] = {
    "pass": 0,
    "fail": 1,
    "refused": 2,
    "incomplete": 3,
    "solvers_disagree": 4,
}
# Why a part of a table or of an engine was not judged. `report/words.py` says what each means.
Reason = Literal[
    "unknown_column",
    "other_seat",
    "not_a_row",
    "no_claim",
    "cannot_arise",
    "unknown_name",
    "similar_name",
    "beside_dice",
]
LeftOut = dict[Reason, list[str]]  # each with its columns, lines or names


class Pattern(Struct):
    name: str
    text: str


class Spread(Struct):
    """Faulty decisions by marks on the board (rows) and coins from a threshold (columns)."""

    distances: list[str]
    counts: list[list[int]]


class GroupCount(Struct):
    """Faults that are alike. A finding stands for one such group."""

    seat: Seat
    op: Op
    kind: Kind
    cause: str
    baseline: Novelty | None
    count: int


class WrongCell(Struct):
    id: str
    place: str  # such as "line 7"
    column: str
    board: str
    claimed: str
    due: str
    baseline: Novelty | None


class EngineResult(Struct, kw_only=True):
    """A table has claims alone, and leaves what is about decisions and processes as it is here."""

    name: str
    engine: str | None
    cmd: str | None
    folder: str | None = None
    python: str | None = None
    ops: list[Op]
    decisions: int = 0  # asked
    not_judged: int = 0  # of those, the ones that depend on an unknown tie rule
    at_stake: int | None = None  # of those asked, the ones with a win or a draw to lose
    possible: int = 0
    share_judged: float
    claims: int | None = None  # judged
    loose_claims: int = 0  # of those, outcomes that passed since some luck with ties gives them
    boards: int | None = None  # that the claims of a solver or a table cover
    counts: dict[Kind, int]
    groups: list[GroupCount] = []
    opening: dict[Seat, list[int]] = field(default_factory=lambda: {"X": [], "O": []})
    opening_by_token: dict[Seat, dict[Seat, list[int]]] | None = None  # holder, then seat
    opening_complete: bool = False
    loses_from: dict[Seat, list[int]] = {}  # stakes, against one who knows its bids
    starts: list[Start] = []
    games: int | None = None  # live ones
    game_results: dict[Result, int] | None = None  # how many of those ended in each way
    games_below_guarantee: int | None = None
    asked_again: int = 0
    late_faults: int = 0  # met only while the findings were proved, and not in `counts`
    repeatable: bool = True
    restarts: int = 0
    patterns: list[Pattern] = []
    left_out: LeftOut = {}
    is_table: bool = False
    wrong_cells: list[WrongCell] = []  # all of them
    spread: Spread
    strength: Strength | None = None
    perfect_strength: Strength | None = None  # from the same starts, as a yardstick
    exploitable_from: dict[Seat, list[int]] = {}  # stakes

    @property
    def shows_dice(self) -> bool:
        return "bids" in self.ops


class Change(Struct):
    """In how many decisions or live games a seat had some fault, in the baseline and now."""

    seat: Seat | Literal["both"]
    kind: str  # a `Kind`, or another measure of `baselines/counting.py`
    before: int
    now: int
    out_of: int
    fails_from: int  # the least count that is beyond sampling error


class BaselineResult(Struct):
    path: str
    new: int = 0
    worse: int = 0
    known: int = 0
    fixed: int = 0
    improved: int = 0
    new_opening: dict[Seat, list[int]] = {}
    fixed_opening: dict[Seat, list[int]] = {}
    fixed_examples: list[str] = []
    updated: bool = False
    refused: str | None = None  # the reason
    uncovered: int = 0  # faults in states that the baseline does not cover
    gets_less: dict[Seat, list[int]] = {}  # than in the baseline, by stake
    ops: list[Op] = []  # the kinds of question on which it holds findings
    unit: Literal["decision", "game"] | None = None  # if it keeps counts
    changes: list[Change] = []
    strength: Strength | None = None  # if it keeps scores, and they could be compared
    strength_change: StrengthChange | None = None
    fails: bool = False  # whether the run is worse than the baseline, in a way that fails the gate
    verdict: str = ""  # what the comparison comes to
    summary: list[str] = []  # and its sentences in the summary
    warning: str = ""  # if it would pass even the worst engine


class Plan(Struct):
    seats: list[Seat]
    stake: int | None
    token: Seat | None
    repeat: int
    seed: int
    fail_on: list[Kind]
    fail_on_fixed: bool = False
    compare: Compare = "states"
    engine: str | None = None  # as it was named
    declared: list[str] = []  # the rule options that were taken from the engine
    limit: int | None = None
    margin: float = 0.001

    @property
    def scores_decide(self) -> bool:
        """Under a baseline of strength no kind of finding fails the gate."""
        return not self.fail_on

    def fails_on(self, kind: Kind, novelty: Novelty | None) -> bool:
        return kind in self.fail_on and novelty in (None, "new", "worse")

    def fails_on_any(self, groups: list[GroupCount]) -> bool:
        return any(self.fails_on(group.kind, group.baseline) for group in groups)


class Report(Drawn, kw_only=True):
    schema: int = SCHEMA
    status: Status = "incomplete"  # until `verdict_of` says otherwise
    verdict: str = ""
    version: str = ""  # of bidcheck
    scope: Scope
    rules: Rules
    plan: Plan
    coverage: Coverage | None = None
    cross_check: CrossCheck = field(default_factory=CrossCheck)
    engine: EngineResult | None = None
    findings: list[Finding] = []
    baseline: BaselineResult | None = None
    fault: Failure | None = None
    backups: dict[str, str] = {}  # for each file of the user's that a report replaced, its copy
    seconds: float = 0

    def __post_init__(self) -> None:
        for finding in self.findings:  # those of an older report do not have the rules
            finding.rules = self.rules

    @property
    def interrupted(self) -> bool:
        return self.fault == INTERRUPTED

    @property
    def exit_code(self) -> int:
        # bidcheck 0.1 stored a refused baseline under the status that the engine would have had.
        refused = self.baseline and self.baseline.refused and self.status in ("pass", "fail")
        return 2 if refused else EXIT_CODES[self.status]
