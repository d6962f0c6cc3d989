"""A live game as far as a finding, in a form that fits on a command line."""

import re
from typing import NamedTuple

from ...solvers.rules import Seat
from ..model.errors import Refusal
from ..model.record import Auction, Finding
from ..model.text import one_line

_SEATS: dict[str, Seat | None] = {"X": "X", "O": "O", "": None}
_CHOICES = {"s": True, "c": False, "": None}  # to spend the token, or to concede
# The token's holder and its choice, the two bids, and the winner and its square.
_AUCTION = r"([XO]?)(s|c|)(\d{1,9})-(\d{1,9})(?:([XO])(\d{1,2}))?"


class Script(NamedTuple):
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
            auctions.append(Auction(int(x), int(o), _SEATS[winner], at, _SEATS[token], spend))
        return Script(int(head[1]), int(head[2]), _SEATS[head[3]], auctions)

    def spelt(self) -> str:
        def one(held: Auction) -> str:
            choice = next(letter for letter, spend in _CHOICES.items() if spend == held.spend)
            placed = f"{held.winner}{held.square}" if held.winner else ""
            return f",{held.token or ''}{choice}{held.x_bid}-{held.o_bid}{placed}"

        return f"{self.number}:{self.stake}{self.token or ''}{''.join(map(one, self.auctions))}"
