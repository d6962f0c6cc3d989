"""`--limit`: the decisions most likely to be wrong come first."""

import zlib
from collections import Counter
from itertools import product

import numpy as np
import pytest
from support import SHELF, SMALL, TINY, found, variant
from test_shelf import BROKEN

from bidcheck.checks.ask.selection import Selection, blocks
from bidcheck.checks.judge import grading
from bidcheck.checks.model.errors import Refusal
from bidcheck.checks.settings.caller import Shard
from bidcheck.checks.settings.parsing import parse

# The rest are wrong only in their claims, at another pot, or in one decision.
WRONG_IN_PLAY = sorted(
    set(BROKEN)
    - {"no_second_condition", "rounded_price", "fixed_pot", "scaled_price", "one_wrong_decision"}
)


def wanted(game, shards, options):
    """Each shard's number, with a seat, a board and the states that it asks there."""
    selection = Selection(game, parse(options).coverage(["play"]))
    sizes = np.array([*selection.sizes.values()])
    for number in range(shards):
        for boards, seat in product(blocks(game, sizes, Shard(number, shards), 1), "XO"):
            yield from ((number, seat, *each) for each in selection.wanted(seat, boards))


def asked(game, shards=1, **options):
    every = wanted(game, shards, options)
    return {(seat, board, int(state)) for _, seat, board, states in every for state in states}


@pytest.mark.parametrize("rules", [{}, {"payment": "poorman", "ties": "advantage"}])
@pytest.mark.parametrize("scope", ["all", "boundary"])
def test_a_larger_limit_asks_the_same_and_more(solved, rules, scope):
    game = solved(rows=1, columns=4, pot=12, **rules)
    everything, before = asked(game, scope=scope), set()
    for limit in (1, 2, 3, 10, 11, 100, 101, 500, len(everything) - 1, 10**9):
        now = asked(game, scope=scope, limit=limit)
        assert len(now) == min(limit, len(everything))
        assert before < now <= everything
        before = now


def test_the_seed_changes_the_questions_and_the_shards_do_not(solved):
    game = solved(rows=2, columns=3, pot=64)
    first = asked(game, limit=300)
    assert first == asked(game, 128, limit=300) != asked(game, limit=300, seed=1)


@pytest.mark.parametrize(
    ("rules", "options", "released"),
    [
        ({"pot": 64}, {}, 0x167E533F),
        ({"pot": 64}, {"scope": "boundary", "seed": 1}, 0x11F9D3D0),
        ({"pot": 20, "payment": "poorman", "ties": "advantage"}, {}, 0x7100A5AB),
    ],
)
def test_the_questions_stay_as_released(solved, rules, options, released):
    """A baseline stores only its limit and seed, so these checksums must never change.

    Each is of the questions that the release a11a8d9 put to an engine that wrote them down.
    """
    game = solved(rows=2, columns=3, **rules)
    names, states = game.boards.names, game.states
    lines = sorted(
        f"{seat} {names[board]} {states.mine[at]} {states.theirs[at]} {states.holds[at]}"
        for seat, board, at in asked(game, limit=1500, **options)
    )
    assert zlib.crc32("\n".join(lines).encode()) == released


def test_a_thousand_cover_every_layer_line_and_square(solved):
    game = solved()
    questions = asked(game, limit=1000)
    for seat in "XO":
        boards = {game.boards.names[board] for whose, board, _ in questions if whose == seat}
        assert {board.count(".") for board in boards} == set(range(1, 10))
        for line in game.boards.lines:
            threats = {"".join(board[square] for square in line) for board in boards}
            assert all({m + m + ".", m + "." + m, "." + m + m} & threats for m in "XO")
    assert {0, 512} < {state for _, _, state in questions}


@pytest.mark.slow
@pytest.mark.parametrize("name", WRONG_IN_PLAY)
def test_a_thousand_catch_the_shelf(audit, name):
    report = audit(SHELF / f"{name}.py", limit=1000)
    assert (report.status, report.engine.decisions) == ("fail", 1000)


def test_the_verdict_gives_the_share_and_claims_no_opening(audit):
    report = audit(SHELF / "reference.py", limit=100, **SMALL)
    assert "was right wherever it was judged. Judged: 100 of" in report.verdict
    assert (report.status, report.engine.opening_complete) == ("pass", False)


@pytest.mark.slow
def test_a_baseline_serves_any_smaller_limit_and_keeps_what_was_not_asked(audit):
    engine, options = SHELF / "no_defence.py", {"baseline": "b.json", **SMALL}
    whole = audit(engine, update_baseline=True, **options)
    audit(engine, limit=200, update_baseline=True, **options)
    assert audit(engine, limit=500, **options).status == "pass"
    assert audit(engine, **options).baseline.known == sum(found(whole).values())
    assert audit(variant("bid = 0"), limit=500, **options).status == "fail"


@pytest.mark.parametrize("scope", ["games", "live"])
def test_whole_games_take_no_limit(audit, scope):
    with pytest.raises(Refusal, match="--limit does not go with"):
        audit(SHELF / "reference.py", limit=5, scope=scope, **TINY)


@pytest.mark.parametrize("options", [{}, {"scope": "boundary"}, {"limit": 500_000}])
def test_shards_are_even(solved, options):
    planned, loads = Selection(solved(), parse(options).coverage(["play"])).total, Counter()
    for number, _, _, states in wanted(solved(), 128, options):
        loads[number] += len(states)
    assert (loads.total(), len(loads)) == (planned, 128)
    assert max(loads.values()) < 1.1 * planned / 128


def test_the_judge_is_given_the_questions_that_were_asked_and_no_others(audit, monkeypatch):
    def counting(auctions):
        graded.append(auctions.bids.size)
        return grade_decisions(auctions)

    graded, grade_decisions = [], grading.grade_decisions
    monkeypatch.setattr(grading, "grade_decisions", counting)
    assert audit(SHELF / "reference.py", limit=5000).engine.decisions == sum(graded) == 5000
