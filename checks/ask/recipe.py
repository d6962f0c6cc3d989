"""How to meet a finding again, in a form that fits on a command line."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from ...solvers.rules import Rules, Seat
from ..model import referee
from ..model.errors import Refusal
from ..model.record import Auction, Failure, Finding, Question, Report
from ..model.shell import without_double_quotes
from ..model.terms import SEAT_NAMED, Op, Position
from ..model.text import one_line, storable
from ..settings.model import Settings
from ..settings.rules import flags_between

_CHOICES = {"s": True, "c": False, "": None}  # to spend the token, or to concede
# The token's holder and its choice, the two bids, and the winner and its square.
_AUCTION = r"([XO]?)(s|c|)(\d{1,9})-(\d{1,9})(?:([XO])(\d{1,2}))?"


class Script(NamedTuple):
    """A live game as far as the finding."""

    number: int
    stake: int
    token: Seat | None
    auctions: list[Auction]

    @staticmethod
    def of(finding: Finding) -> "Script | None":
        witness, number = finding.witness, finding.question.game
        if number is None or witness is None:
            return None
        return Script(number, witness.stake, witness.token, witness.auctions[: witness.at])

    @staticmethod
    def read(text: str) -> "Script":
        head = re.fullmatch(rf"(\d{{1,6}}):(\d{{1,9}})([XO]?)((?:,{_AUCTION})*)", text, re.ASCII)
        if not head:
            raise Refusal(
                f"--game is {one_line(text, 40)!r}, which is not a game as a report gives it"
            )
        auctions: list[Auction] = []
        for token, choice, x, o, winner, square in re.findall(_AUCTION, head[4]):
            at, spend = int(square) if square else None, _CHOICES[choice]
            auctions.append(
                Auction(int(x), int(o), SEAT_NAMED.get(winner), at, SEAT_NAMED.get(token), spend)
            )
        return Script(int(head[1]), int(head[2]), SEAT_NAMED.get(head[3]), auctions)

    def positions(self, rules: Rules) -> list[Position]:
        start = Position.start(rules, "X", self.stake, self.token)
        return referee.positions_from(rules, start, self.auctions)

    def spelt(self) -> str:
        def one(held: Auction) -> str:
            choice = next(letter for letter, spend in _CHOICES.items() if spend == held.spend)
            placed = f"{held.winner}{held.square}" if held.winner else ""
            return f",{held.token or ''}{choice}{held.x_bid}-{held.o_bid}{placed}"

        return f"{self.number}:{self.stake}{self.token or ''}{''.join(map(one, self.auctions))}"


class Recipe(NamedTuple):
    id: str
    request: Question | None = None  # in which it was met
    script: Script | None = None


# How a replay can end.
Ending = Literal[
    "wrong",
    "wrong_in_request",  # but right when the question comes alone
    "right",
    "right_by_chance",  # perhaps only by luck: with some seeds the engine errs on that board
    "not_judged",
    # For an engine that shows its dice.
    "legal",
    "within_margin",
    # The engine's game no longer comes to the question, so it is led there.
    "avoided",
    "wrong_if_led",
    "cannot_be_led",
]


class Replayed(NamedTuple):
    ending: Ending
    now: Finding | None = None  # if the answer is wrong


def finding_id(op: Op, seat: Seat, position: Position) -> str:
    """It holds the whole question, so that `replay` needs nothing else."""
    state = [*map(str, position.purses(seat)), *filter(None, [position.token])]
    parts = {"play": state, "price": [op]}.get(op, [*state, op])
    return "-".join([seat, position.board.replace(".", "_"), *parts])


def read_request(text: str | None) -> Question | None:
    parts = re.fullmatch(r"([0-9]{1,9}):(.+)", text or "")
    if text is not None and not parts:
        raise Refusal(f"--request is {one_line(text, 40)!r}, but must be ROUND:STATES")
    return parts and Question("play", int(parts[1]), parts[2])


def may_not_recur(finding: Finding) -> bool:
    return finding.question.depends_on == "chance_or_calls"


def add_replay_commands(report: Report, settings: Settings, start: Path, repeatable: bool) -> None:
    for finding in report.findings:
        finding.replay = _for_a_finding(finding, settings, start, repeatable)
    if report.fault:
        report.fault.replay = _for_a_failure(report.fault, settings, start)


def _for_a_finding(
    finding: Finding, settings: Settings, start: Path, repeatable: bool
) -> list[str]:
    question, has_own_margin = finding.question, settings.margin != Settings().margin
    options: dict[str, object] = {
        "margin": finding.exploit and has_own_margin and repr(settings.margin),
        "request": not (question.alone and repeatable) and f"{question.round}:{question.states}",
    }
    if script := Script.of(finding):
        options |= {"request": None, "game": script.spelt(), "token": settings.token}
        options |= {"stake": settings.stake is not None and str(settings.stake)}
        options |= {"seat": settings.seat != "both" and settings.seat}
        options |= {"compare": settings.statistical and settings.compare}
    flags = _flags(options) + ["--may-not-recur"] * may_not_recur(finding)
    return _command(finding.id, settings, start, flags)


def _for_a_failure(failure: Failure, settings: Settings, start: Path) -> list[str]:
    """None, unless one question by itself makes the engine fail."""
    asked = failure.asked
    if not (asked and asked.alone) or asked.op in ("new_game", "on_auction"):
        return []
    mine, theirs = asked.purses[0] if asked.purses else (0, 0)  # a price has none
    position = Position.seen_by(asked.seat, asked.board, mine, theirs, asked.token)
    return _command(finding_id(asked.op, asked.seat, position), settings, start)


def _command(id: str, settings: Settings, start: Path, more: Sequence[str] = ()) -> list[str]:
    """It needs no file but the engine, and no path outside the project that could be left out."""

    def within(path: str | None) -> str | None:
        inside = path and Path(path).is_relative_to(start) and not settings.folder
        return Path(os.path.relpath(path, start)).as_posix() if path and inside else path

    options = {
        "engine": within(settings.engine),
        "cmd": settings.cmd and without_double_quotes(settings.cmd),
        "folder": settings.folder,
        "python": within(settings.python),
        "seed": settings.seed,
        "timeout": settings.timeout != Settings().timeout and f"{settings.timeout:g}",
    }
    rules = [flag.replace(" ", "=") for flag in flags_between(Rules(), settings.rules)]
    return ["bidcheck", "replay", id, *_flags(options), *more, *rules]


def _flags(options: Mapping[str, object]) -> list[str]:
    return [storable(f"--{name}={value}") for name, value in options.items() if value]
