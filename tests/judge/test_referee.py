import msgspec
import pytest
from support import SHELF, SMALL

from bidcheck.checks.model import history, referee
from bidcheck.checks.model.errors import InternalError
from bidcheck.checks.model.finding import Auction, Finding, Question, Witness
from bidcheck.checks.model.terms import Decision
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


FORFEIT = Witness("OO.", stake=2, o_coins=6, at=0, result="loss", auctions=[], forfeit=True)


@pytest.mark.parametrize(
    ("bid", "square"), [(7, 2), (-1, 2), (2.5, 2), (True, 2), (0, 1), (3, None)]
)
def test_a_true_forfeit_passes(bid, square):
    finding = replace(FINDING, kind="illegal", bid=bid, square=square)
    assert referee.verify(RULES, finding, FORFEIT) is None


def test_the_perfect_opening_is_no_forfeit():
    finding = replace(FINDING, kind="illegal", board="." * 9, seat="X", mine=267, theirs=245)
    witness = replace(FORFEIT, board="." * 9, stake=267, o_coins=245)
    with pytest.raises(referee.Foul, match="is a legal decision"):
        referee.verify(Rules(), replace(finding, bid=82, square=4), witness)


def test_a_later_forfeit_must_be_one_too():
    finding = replace(FINDING, board="O..")
    witness = replace(WITNESS, board="O..", result="loss", forfeit=True)
    referee.verify(RULES, finding, witness, Decision(8, 1))
    with pytest.raises(referee.Foul, match="is a legal decision"):
        referee.verify(RULES, finding, witness, Decision(7, 1))


def test_an_audit_shows_no_witness_that_the_referee_rejects(audit, monkeypatch):
    monkeypatch.setattr(history, "Witness", lambda *a, **k: replace(Witness(*a, **k), result="win"))
    with pytest.raises(InternalError, match="the referee rejects"):
        audit(SHELF / "strict_for_o.py", **SMALL)
