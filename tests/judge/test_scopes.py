"""Audits of slow and random engines."""

import msgspec
import pytest
from support import SHELF, SMALL, found, variant

from bidcheck.checks.report import details, overview

STRICT = SHELF / "strict_for_o.py"
RARELY_WRONG = "if random.random() < 0.02: bid = 0"


def test_the_boundary_scope_finds_a_boundary_fault_with_a_fraction_of_the_questions(audit):
    whole, boundary = audit(STRICT, **SMALL), audit(STRICT, scope="boundary", **SMALL)
    assert (found(boundary), boundary.engine.opening) == (found(whole), whole.engine.opening)
    assert boundary.engine.share_judged < 0.2
    assert not boundary.engine.opening_complete
    assert all(finding.witness for finding in boundary.findings)


@pytest.mark.slow
def test_the_boundary_scope_asks_around_each_threshold_and_at_empty_purses(audit, folder):
    engine = variant("""
        if board == "........." and seat == "X":
            print(mine, file=open("asked", "a"))
    """)
    audit(engine, scope="boundary", seat="X")
    asked = set(map(int, (folder / "asked").read_text().split()))
    assert asked == {0, 245, 246, 247, 248, 265, 266, 267, 268, 512}


def test_the_games_scope_speaks_of_its_own_stake_alone(audit):
    engine = SHELF / "no_defence.py"
    beaten = audit(engine, **SMALL).engine.opening["X"]
    report = audit(engine, scope="games", stake=beaten[0], seat="X", **SMALL)
    assert report.engine.opening == {"X": beaten[:1], "O": []}
    assert {(f.witness.board, f.witness.stake) for f in report.findings} == {("......", beaten[0])}
    assert f"from stake {beaten[0]}" in dict(details.all_of(report))["Judged"]


def test_one_seat_is_half_of_all_decisions(audit):
    report = audit(STRICT, seat="X", **SMALL)
    assert (report.status, report.engine.share_judged) == ("pass", 0.5)


def test_a_clean_opening_is_claimed_only_for_the_seat_that_was_asked(audit):
    report = audit(variant("if board == 'XOXOX.' and mine == 0: bid = -1"), seat="O", **SMALL)
    assert overview.strength(report) == [
        "It cannot be beaten from the empty board as O.",
        "Add --strength for a score.",
    ]


def test_opening_is_given_for_each_holder_of_the_token(audit):
    engine = audit(SHELF / "reference.py", ties="alternate", **SMALL).engine
    by_token = engine.opening_by_token
    assert by_token["X"] != by_token["O"]
    assert engine.opening["O"] == sorted({*by_token["X"]["O"], *by_token["O"]["O"]})


@pytest.mark.slow
def test_repeat_judges_every_answer_and_counts_a_decision_once(audit):
    engine = variant(RARELY_WRONG, top="import random")
    once, thrice = audit(engine, **SMALL), audit(engine, repeat=3, **SMALL)
    assert thrice.engine.decisions == once.engine.decisions
    assert found(thrice)["win_lost"] > 2 * found(once)["win_lost"]


@pytest.mark.slow
@pytest.mark.parametrize("scope", ["all", "boundary", "games"])
def test_a_seeded_engine_gets_the_same_report_from_any_number_of_jobs(audit, scope):
    engine = variant(RARELY_WRONG, top="import random")
    one, three = (audit(engine, scope=scope, seed=7, jobs=jobs, **SMALL) for jobs in (1, 3))
    assert one.engine.repeatable
    assert msgspec.structs.replace(three, seconds=one.seconds) == one
    assert found(audit(engine, scope=scope, seed=8, **SMALL)) != found(one)


def test_an_engine_that_ignores_the_seed_is_reported_and_gets_no_baseline(audit, folder):
    engine = variant("bid = chance.randint(0, mine)", top="import random; chance = random.Random()")
    report = audit(engine, baseline="b.json", update_baseline=True, **SMALL)
    assert (report.engine.repeatable, report.exit_code) == (False, 2)
    assert "other answers" in report.baseline.refused
    assert "not repeatable" in str(details.notes(report))
    assert not (folder / "b.json").exists()


def test_a_wrong_answer_given_only_when_asked_again_is_judged(audit):
    body = """
        if (board, seat, mine) in seen: bid = -1
        seen.add((board, seat, mine))
    """
    report = audit(variant(body, top="seen = set()"), **SMALL)
    assert found(report) == {"illegal": report.engine.asked_again}


@pytest.mark.parametrize("seat", "XO")
def test_an_unseeded_opening_in_one_seat_is_noticed(audit, seat):
    body = f"if (board, seat) == ('......', '{seat}'): square = random.SystemRandom().randrange(6)"
    assert not audit(variant(body, top="import random"), **SMALL).engine.repeatable
