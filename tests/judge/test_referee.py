import msgspec
import pytest
from support import SHELF, SMALL

from bidcheck.checks.errors import OwnFault
from bidcheck.checks.proof import referee
from bidcheck.checks.proof.games import Games
from bidcheck.checks.report.record import Auction, Finding, Question, Witness
from bidcheck.solvers.rules import Rules

RULES = Rules(pot=8, rows=1, columns=3)
# O is the richer and one mark from its line, but bids nothing.
FINDING = Finding(
    id="", kind="win_lost", cause="", count=1, board="OO.", seat="O", mine=6, theirs=2,
    bid=0, square=2, guarantee="win", question=Question("play", 0, "6"),
)  # fmt: skip
AUCTION = Auction(x_bid=1, o_bid=0, winner="X", square=2)
WITNESS = Witness("OO.", stake=2, o_coins=6, at=0, result="draw", auctions=[AUCTION])
replace = msgspec.structs.replace


def test_a_true_witness_passes():
    referee.verify(RULES, FINDING, WITNESS)
    assert referee.positions(RULES, WITNESS)[-1] == ("OOX", 1, 7, None)


@pytest.mark.parametrize(
    ("change", "foul"),
    [
        ({"auctions": [replace(AUCTION, x_bid=3)]}, "illegal bid"),
        ({"auctions": [replace(AUCTION, x_bid=0)]}, "wrong seat wins"),
        ({"auctions": [replace(AUCTION, square=0)]}, "not free"),
        ({"auctions": [replace(AUCTION, token="X")]}, "holds the token"),
        ({"auctions": [replace(AUCTION, x_bid=2, o_bid=1)]}, "another bid"),
        ({"auctions": [AUCTION, AUCTION]}, "was over"),
        ({"auctions": [replace(AUCTION, x_bid=0, winner="O")], "result": "win"}, "no harm"),
        ({"result": "loss"}, "ends otherwise"),
        ({"forfeit": True}, "ends otherwise"),
        ({"o_coins": 7}, "not the pot"),
        ({"stake": 3, "o_coins": 5}, "misses the finding"),
        ({"at": 1}, "no auction is at fault"),
    ],
)
def test_a_false_witness_is_rejected(change, foul):
    with pytest.raises(referee.Foul, match=foul):
        referee.verify(RULES, FINDING, replace(WITNESS, **change))


def test_an_audit_shows_no_witness_that_the_referee_rejects(audit, monkeypatch):
    true_witness = Games.witness
    monkeypatch.setattr(
        Games, "witness", lambda *given: replace(true_witness(*given), result="win")
    )
    with pytest.raises(OwnFault, match="the referee rejects"):
        audit(SHELF / "strict_for_o.py", **SMALL)
