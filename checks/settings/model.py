"""The settings of a run, checked in one place whether typed, stored or passed from Python."""

import re
from typing import (
    Annotated,
    Literal,
    get_args,
)

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from ...solvers.rules import SEATS, FullBoard, Payment, Rules, Seat, TieRule
from ..model.coverage import Coverage
from ..model.errors import Refusal
from ..model.record import Plan
from ..model.terms import KINDS, Compare, Kind, Op, Scope
from ..model.text import one_line
from .rules import DEFAULT_POT, DEFAULT_POT_TO_BANK, check_limits

Format = Literal["json", "html", "markdown", "junit"]
FORMATS: tuple[Format, ...] = get_args(Format)
ENGINE_SUFFIXES = (".py", ".js", ".mjs", ".cjs")
TABLE_SUFFIXES = (".csv", ".tsv", ".json")
LIVE_GAMES = 2000

Coins = Annotated[int, Meta(ge=0)]
Count = Annotated[int, Meta(ge=1, le=1000)]
Text = Annotated[str, Meta(pattern=r"^[^\x00]+\Z")]


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """Each field is the option of the same name."""

    engine: Text | None = None
    cmd: Text | None = None
    folder: Text | None = None
    python: Text | None = None

    pot: Coins | None = None
    ties: TieRule = "o"
    payment: Payment = "richman"
    min_bid: Literal[0, 1] = 0
    full_board: FullBoard = "draw"
    board: str = "3x3"

    scope: Scope = "all"
    limit: Annotated[int, Meta(ge=1, le=10**12)] | None = None
    stake: Coins | None = None
    token: Seat | None = None
    seat: Literal["X", "O", "both"] = "both"
    repeat: Count = 1
    games: Annotated[int, Meta(ge=1, le=1_000_000)] = LIVE_GAMES
    seed: Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)] = 0
    jobs: Count | None = None
    timeout: Annotated[float, Meta(gt=0, le=1_000_000)] = 30

    fail_on: Annotated[tuple[Kind, ...], Meta(min_length=1)] = KINDS
    fail_on_fixed: bool = False
    baseline: Text | None = None
    compare: Compare = "states"
    strength: bool = False
    margin: Annotated[float, Meta(ge=0, lt=1)] = 0.001
    update_baseline: bool = False

    json: Text | None = None
    html: Text | None = None
    markdown: Text | None = None
    junit: Text | None = None

    @property
    def rules(self) -> Rules:
        size = re.fullmatch(r"\s*([1-9][0-9]{0,5})\s*[xX\u00d7]\s*([1-9][0-9]{0,5})\s*", self.board)
        if not size:
            raise Refusal(f"board is {self.board!r}, but must be ROWSxCOLUMNS, such as 3x4")
        usual = DEFAULT_POT_TO_BANK if Rules(payment=self.payment).to_bank else DEFAULT_POT
        pot, rows, columns = usual if self.pot is None else self.pot, int(size[1]), int(size[2])
        return Rules(pot, self.ties, self.payment, self.min_bid, self.full_board, rows, columns)

    @property
    def has_engine(self) -> bool:
        return bool(self.engine or self.cmd)

    @property
    def is_table(self) -> bool:
        return (self.engine or "").lower().endswith(TABLE_SUFFIXES)

    @property
    def statistical(self) -> bool:
        """Whether a statistical test compares the runs. It needs independent trials."""
        return self.compare == "counts"

    @property
    def measures_strength(self) -> bool:
        return self.strength or self.compare == "strength"

    @property
    def gates_on_strength(self) -> bool:
        """Then the scores alone decide the verdict, and no finding does."""
        return self.compare == "strength" and bool(self.baseline)

    @property
    def seats(self) -> tuple[Seat, ...]:
        return SEATS if self.seat == "both" else (self.seat,)

    def plan(self, declared: list[str]) -> Plan:
        engine = one_line(self.engine or self.cmd or "") or None
        plan = msgspec.convert(self, Plan, from_attributes=True)
        fail_on = [] if self.gates_on_strength else plan.fail_on
        return replace(plan, engine=engine, declared=declared, fail_on=fail_on)

    def coverage(self, questions: list[Op]) -> Coverage:
        coverage = msgspec.convert(self, Coverage, from_attributes=True)
        return replace(coverage, questions=list(questions), games=None)


def checked(settings: Settings) -> Settings:
    """The settings of an audit, refused if they do not fit together."""
    check_limits(settings.rules)
    starts = settings.stake is not None or settings.token is not None
    needs_engine = settings.baseline or settings.scope != "all" or settings.seat != "both"
    refuse_if(
        (settings.engine and settings.cmd, "give an engine or --cmd, not both"),
        (settings.update_baseline and not settings.baseline, "--update-baseline needs --baseline"),
        (settings.fail_on_fixed and not settings.baseline, "--fail-on-fixed needs --baseline"),
        (settings.limit and not settings.has_engine, "--limit needs an engine"),
        (starts and not settings.has_engine, "--stake and --token need an engine"),
        (needs_engine and not settings.has_engine, "--baseline, --scope and --seat need an engine"),
        (settings.measures_strength and not settings.has_engine, "strength needs an engine"),
        (
            settings.gates_on_strength and {*settings.fail_on} != {*KINDS},
            "--fail-on does not go with a baseline of strength, where the scores alone decide",
        ),
    )
    return settings


def refuse_if(*cases: tuple[object, str]) -> None:
    """Each case is a condition, and the reason for refusing if it holds."""
    for holds, reason in cases:
        if holds:
            raise Refusal(reason)


def check_state(settings: Settings) -> Settings:
    """Refuse rules that are too large, and a stake or token that they do not have."""
    rules = settings.rules
    check_limits(rules)
    if settings.stake is not None and settings.stake > rules.pot:
        raise Refusal(f"a stake of {settings.stake} is more than the pot of {rules.pot}")
    if settings.token and not rules.has_token:
        raise Refusal("--token needs a tie token, and these rules have none")
    return settings
