"""How to meet a finding again, in a form that fits on a command line."""

import re
from typing import Literal, NamedTuple

from ...solvers.rules import Rules, Seat
from ..model import referee
from ..model.errors import Refusal
from ..model.finding import Auction, Finding, Question
from ..model.terms import SEAT_NAMED, Op, Position
from ..model.text import one_line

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
        def one(auction: Auction) -> str:
            choice = next(letter for letter, spend in _CHOICES.items() if spend == auction.spend)
            placed = f"{auction.winner}{auction.square}" if auction.winner else ""
            return f",{auction.token or ''}{choice}{auction.x_bid}-{auction.o_bid}{placed}"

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


class ReplayResult(NamedTuple):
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
