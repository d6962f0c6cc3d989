"""The one record of a run. Its fields are the JSON report, and every other format is drawn from it.

Text from an engine is made visible (see `text.py`) before it gets here.
"""

from collections.abc import Generator
from contextlib import contextmanager
from typing import Annotated, Literal, Protocol

from msgspec import Meta, Struct, field

from ...solvers.rules import Rules, Seat
from .drawing import Drawn
from .errors import BidcheckError, EngineFailure
from .terms import Asked, Compare, Decision, Kind, Op, Position, Result, Scope
from .text import visible

SCHEMA = 1

Status = Literal["pass", "fail", "refused", "incomplete", "solvers_disagree"]
EXIT_CODES: dict[Status, int] = {
    "pass": 0,
    "fail": 1,
    "refused": 2,
    "incomplete": 3,
    "solvers_disagree": 4,
}
Novelty = Literal["new", "worse", "uncovered", "known"]  # against a baseline
Said = int | float | str | bool | None  # a value as the engine gave it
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


class Auction(Struct, omit_defaults=True):
    x_bid: int
    o_bid: int
    winner: Seat | None  # both are None for a tie that is bid again
    square: int | None
    token: Seat | None = None  # its holder before the auction
    spend: bool | None = None  # the holder's choice for a tie

    def bid_of(self, seat: Seat) -> int:
        return self.x_bid if seat == "X" else self.o_bid

    def fits(self, seat: Seat, made: Decision) -> bool:
        """Whether the auction can go so if the seat makes that decision."""
        same_choice = self.token != seat or self.spend in (None, made.spend)
        same_square = self.winner != seat or self.square == made.square
        return self.bid_of(seat) == made.bid and same_square and same_choice


class Witness(Struct, omit_defaults=True):
    board: str
    stake: int
    o_coins: int
    at: int
    result: Result
    auctions: list[Auction]
    forfeit: bool = False
    token: Seat | None = None
    mistakes: list[int] = []  # every auction in which the engine's decision is a fault
    giveaways: list[int] = []  # those in which the opponent's reply lets it force more than before
    illegal: tuple[Said, Said] | None = None  # the bid and square by which it forfeits, if known

    @property
    def endless(self) -> bool:
        """Whether it ends in a tie that is bid again for ever, which is a draw."""
        return bool(self.auctions) and self.auctions[-1].winner is None and not self.forfeit


class Start(Struct):
    """A start that the user named, and the game from there against the best opponent."""

    seat: Seat
    guarantee: Result
    other_guarantee: Result
    game: Witness  # its `at` is the first mistake, or -1
    needs_chance: bool = False
    value: float | None = None  # then the seat's, if it was worked out
    why_no_value: str | None = None


class SafeBids(Struct, omit_defaults=True):
    square: int
    bids: list[tuple[int, int]]  # runs, both ends included
    spend: bool | None = None


class Question(Struct):
    """The request in which a finding was met: enough to send the very same one again."""

    op: Op
    round: int
    states: str
    alone: bool = False  # whether the engine gave the same answer to the question by itself
    game: int | None = None  # the number of the live game in which it was met
    # What else the fault depends on, if it did not come back by itself in a new process.
    depends_on: Literal["earlier_games", "chance_or_calls"] | None = None


class Root(Struct):
    """The boards that decide a wrong one's value: after the seat's best square, and the other's."""

    own_square: int
    low: str
    other_square: int
    high: str
    step: str  # the formula of a price, or the goal of a threshold
    value: str  # what follows for this board


class Exploit(Struct, kw_only=True):
    """A start from which an engine that shows its dice gives value away, and a decision to blame.

    The decision is in the finding's state: a mix, or a square once the auction is paid for.
    """

    stake: int
    token: Seat | None
    value: float  # of that start
    best: float  # what the engine gets from it against the best opponent
    worth: float  # the finding's state, with the best decision
    gets: float  # with the engine's, and best play after it
    weights: list[float] = []  # by bid
    best_weights: list[float] = []
    reply: int | None = None  # the bid that exploits those weights
    best_square: int | None = None


class Finding(Drawn, kw_only=True):
    id: str
    kind: Kind
    cause: str
    count: int  # how many findings this one stands for
    board: str
    seat: Seat
    mine: int
    theirs: int
    token: Seat | None = None
    bid: Said = None
    square: Said = None
    spend: bool | None = None
    guarantee: Result
    secures: Result | None = None
    claimed: Said = None
    due: str | None = None
    cell: tuple[str, str] | None = None  # in a table: its line, and its column
    root: Root | None = None
    exploit: Exploit | None = None
    error: str | None = None
    safe: list[SafeBids] = []
    other_gets: Result | None = None  # the other seat's guarantee after the punishing reply
    reachable: bool = False
    loses_game: bool = False
    mirror: str | None = None  # the id of the same fault in the other seat, which `count` includes
    baseline: Novelty | None = None
    question: Question
    witness: Witness | None = None
    replay: list[str] = []  # the words of the command that asks again
    rules: Rules = Rules()  # its report's, so that it can be drawn alone

    @property
    def position(self) -> Position:
        return Position.seen_by(self.seat, self.board, self.mine, self.theirs, self.token)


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


DECIMALS = 9  # of a score: enough to tell any two exact ones against the best opponent apart
Score = Annotated[float, Meta(ge=0, le=1)]
Criterion = Literal["best", "overall", "forfeits"]  # by which a player can be weaker than another


class Strength(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """The expected score against each opponent, over the starts that were asked, and their mean."""

    exact: bool
    best: Score
    careless: Score
    random: Score
    overall: Score
    forfeits: bool  # whether it has an illegal decision or an error in its own games
    games: Annotated[int, Meta(ge=1)] | None = None  # against each opponent, if it is sampled
    error: float | None = None  # then one standard deviation of a score, at most
    why_sampled: str | None = None
    shows_dice: bool = False
    needs_chance: bool = False  # whether best play needs chance from any of the starts
    value: Score | None = None  # the mean over the starts
    exploitability: float | None = None  # `value` less `best`
    why_no_value: str | None = None


class StrengthChange(Struct):
    fell: list[Criterion]  # with any, the player is weaker
    rose: list[Criterion]
    allowed: dict[Criterion, float]  # how far each score may move and not count
    detectable_fall: float | None  # a true fall of `overall` that a sample shows 19 times in 20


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


class Failure(Struct):
    """Why a run is incomplete."""

    reason: str
    request: str = ""
    stderr: str = ""
    asked: Asked | None = None  # that request, unless it is the greeting
    replay: list[str] = []  # the words of a command that asks it again

    @staticmethod
    def of(error: BidcheckError) -> "Failure":
        reason = visible(f"The engine failed: {error}.")
        return Failure(reason, error.request, error.quoted, error.asked)


INTERRUPTED = Failure("The run was interrupted.")


class CanFail(Protocol):
    failure: Failure | None


@contextmanager
def noting_failure(record: CanFail) -> Generator[None]:
    """What cuts a stage short goes into its record, and the audit goes on to its verdict."""
    try:
        yield
    except KeyboardInterrupt:
        record.failure = INTERRUPTED
    except EngineFailure as error:
        record.failure = record.failure or Failure.of(error)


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


class Coverage(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """What a run asked. Reports and baselines keep it, so that like is compared with like."""

    seats: Annotated[list[Seat], Meta(min_length=1)]
    scope: Scope
    questions: list[Op] = []
    seed: int | None = None  # an old baseline does not say
    stake: int | None = None
    token: Seat | None = None
    limit: Annotated[int, Meta(ge=1)] | None = None
    games: int | None = None  # live ones
    repeat: int = 1

    @property
    def is_everything(self) -> bool:
        return self.scope == "all" and not self.limit

    @property
    def follows_games(self) -> bool:
        """Whether it asked all that the engine's own games reach from its starts, and no more."""
        return self.scope == "games"

    @property
    def options(self) -> dict[str, object]:
        """Those that decide which states are asked. None is one that is not set."""
        seat, is_sample = "both" if self.seats[1:] else self.seats[0], self.limit or self.games
        named = {name: getattr(self, name) for name in ("stake", "token", "limit", "games")}
        return {"scope": self.scope, "seat": seat, **named, "seed": is_sample and self.seed}

    def draws_alike(self, other: "Coverage") -> bool:
        """Whether a random engine gets the same seeds in both. An old baseline is taken to."""

        def deciding(run: Coverage) -> list[object]:
            is_sample, from_starts = run.limit or run.games, run.games or run.follows_games
            starts = (run.stake, run.token) if from_starts else None
            return [run.scope, run.seed, run.repeat, run.limit, starts, is_sample and run.seats]

        return other.seed is None or deciding(self) == deciding(other)

    def includes(self, other: "Coverage", seats: list[Seat]) -> bool:
        """Whether it asks those seats all that the other does, by the options alone."""
        if not set(seats) <= set(self.seats):
            return False
        if self.is_everything or self.scope != other.scope:
            return self.is_everything
        if self.follows_games:
            return self.stake in (None, other.stake) and self.token in (None, other.token)
        # A smaller sample is the beginning of a larger one, if the seed and the seats are the same.
        size, others = self.limit or self.games, other.limit or other.games
        same_order = (self.seed, self.seats) == (other.seed, other.seats)
        same_starts = (self.stake, self.token) == (other.stake, other.token)
        return same_starts and (size is None or (same_order and 0 < (others or 0) <= size))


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
