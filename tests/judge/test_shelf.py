"""Broken engines, one mistake each, and perfect ones that play differently."""

import pytest
from plain_search import ArbitraryEngine, audit_in_this_process
from support import EXAMPLES, SHELF, SMALL, S, found, good_but, slow, solved_game

import bidcheck
from bidcheck.checks.library import Game
from bidcheck.checks.model.terms import Decision
from bidcheck.checks.report import details, overview
from bidcheck.solvers.rules import CHOICES, Rules

BROKEN = {
    "above_the_purse": ("illegal", "bid_above_purse", SMALL),
    "below_zero": ("illegal", "bid_below_minimum", SMALL),
    "blocks_before_winning": ("win_lost", "wrong_square", SMALL),
    "divides_by_zero": ("error", "play_raised", SMALL),
    "fixed_pot": ("win_lost", "bid_too_high", SMALL),
    "fractional_bid": ("illegal", "bid_not_whole", SMALL),
    "leftover_state": ("win_lost", "wrong_square", SMALL),
    "lenient_for_x": ("draw_lost", "bid_too_low", SMALL),
    "live_board_called_dead": ("win_lost", "bid_too_low", SMALL),
    "missing_line": ("win_lost", "bid_too_low", SMALL),
    "no_defence": ("draw_lost", "bid_too_low", SMALL),
    "no_second_condition": ("wrong_outcome", "wrong_outcome", SMALL),
    "one_coin_extra": ("win_lost", "bid_too_high", SMALL),
    "one_wrong_decision": ("win_lost", "bid_too_low", SMALL),
    "purses_swapped": ("win_lost", "wrong_square", SMALL),
    "retests_after_paying": ("win_lost", "wrong_square", SMALL),
    "rounded_price": ("wrong_price", "wrong_price", SMALL),
    "scaled_price": ("win_lost", "bid_too_low", {"pot": 100, "scope": "boundary", "seat": "X"}),
    "squares_from_one": ("illegal", "square_not_free", SMALL),
    "strict_for_o": ("win_lost", "wrong_square", SMALL),
    "taken_square_when_broke": ("illegal", "square_not_free", SMALL),
    "turns_alternate": ("win_lost", "bid_too_high", SMALL),
    "underbids_deciding_auction": ("win_lost", "bid_too_low", SMALL),
}
PERFECT = ["reference", "perfect_lavish", "perfect_random"]


def test_every_engine_on_the_shelf_is_listed():
    assert {path.stem for path in SHELF.glob("*.py")} == {*BROKEN, *PERFECT}


QUICK = {case[:2]: name for name, case in BROKEN.items() if case[2] == SMALL}  # one for each cause


@pytest.mark.parametrize("name", [n if n in QUICK.values() else slow(n) for n in BROKEN])
def test_a_broken_engine_fails_with_its_kind(audit, name):
    kind, cause, options = BROKEN[name]
    report = audit(SHELF / f"{name}.py", **options)
    assert report.exit_code == 1
    assert (kind, cause) in {(finding.kind, finding.cause) for finding in report.findings}
    assert {finding.kind for finding in report.findings} == set(found(report))
    assert all(f.witness for f in report.findings if f.question.op == "play")


@pytest.mark.parametrize("name", PERFECT)
def test_a_perfect_engine_passes(audit, name):
    report = audit(SHELF / f"{name}.py", repeat=2, **SMALL)
    assert (report.exit_code, found(report), report.findings) == (0, {}, [])
    assert report.engine.share_judged == 1


@pytest.mark.slow
def test_other_safe_bids_pass_in_the_real_game(audit):
    assert audit(SHELF / "perfect_lavish.py", scope="boundary").status == "pass"


def test_a_single_wrong_decision_is_the_only_finding(audit):
    report = audit(SHELF / "one_wrong_decision.py", **SMALL)
    assert found(report) == {"win_lost": 1}
    assert [finding.board for finding in report.findings] == ["X....."]


@pytest.mark.parametrize(
    ("name", "patterns"),
    [
        ("strict_for_o", ["at_a_price", "one_seat"]),
        ("no_defence", ["no_defence"]),
        ("above_the_purse", ["above_the_purse"]),
        ("turns_alternate", []),
    ],
)
def test_patterns(audit, name, patterns):
    report = audit(SHELF / f"{name}.py", **SMALL)
    assert [pattern.name for pattern in report.engine.patterns] == patterns


OPTIONS = [
    {"pot": 21},
    slow({"ties": "x"}),
    {"ties": "advantage"},
    slow({"ties": "alternate"}),
    {"payment": "poorman", "pot": 24},
    slow({"min_bid": 1}),
    slow({"full_board": "richer"}),
]
COMBINED = [
    {"ties": "unknown"},
    {"ties": "richer,rebid", "payment": "all-pay-richman", "pot": 20},
    {"ties": "advantage", "min_bid": 1, "full_board": "richer", "payment": "poorman", "pot": 9},
]


@pytest.mark.slow
@pytest.mark.parametrize("options", COMBINED, ids=str)
def test_the_example_is_perfect_under_any_rules(audit, options):
    assert audit(EXAMPLES / "any_rules.py", **SMALL | options).status == "pass"


@pytest.mark.slow
@pytest.mark.parametrize("payment", CHOICES["payment"])
@pytest.mark.parametrize("ties", CHOICES["ties"])
def test_the_perfect_player_passes_under_each_rule(ties, payment):
    game = Game(solved := solved_game(Rules(pot=5, ties=ties, payment=payment, rows=1, columns=4)))
    engine = ArbitraryEngine(solved.rules, 0)
    engine.decision = lambda *state: Decision(*game.play(*state[:4], bool(state[4])))
    assert found(audit_in_this_process(solved, engine, ops=["play"])) == {}


@pytest.mark.slow
@pytest.mark.parametrize(
    "engine", sorted((SHELF / "neighbours").glob("[!p]*.py")), ids=lambda p: p.stem
)
def test_an_engine_that_is_perfect_under_a_neighbouring_rule_fails(audit, engine):
    rule = {"payment" if engine.stem.startswith("all-pay") else "ties": engine.stem}
    report = audit(engine, board="2x3", pot=12, **rule)
    assert report.status == "fail"
    assert set(found(report)) <= {"win_lost", "draw_lost"}
    assert all(finding.witness for finding in report.findings)


@pytest.mark.slow
def test_the_notes_say_what_rebids_and_paying_twice_leave_open(audit):
    options = S | {"ties": "rebid", "payment": "all-pay-richman"}
    report = audit(good_but("", **options), **options)
    game, notes = bidcheck.solve(**options), str(details.notes(report))
    states = [(b, s, n, 16 - n) for b in game.boards for s in "XO" for n in range(17)]
    at_stake = sum(game.guarantee(*state) != "loss" and bool(game.safe(*state)) for state in states)
    assert f"In {at_stake:,} of the {report.engine.decisions:,} decisions asked" in report.verdict
    lost = [n for n in range(17) if game.guarantee("......", "X", n, 16 - n) == "loss"]
    assert report.engine.loses_from["X"] == lost != []
    assert "who knows its bids as X" in str(overview.strength(report)) and "tied for ever" in notes


@pytest.mark.slow
@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_an_engine_for_the_default_rules_fails_under_others(audit, options):
    report = audit(SHELF / "reference.py", **SMALL | options)
    assert report.status == "fail"
    assert all(finding.witness for finding in report.findings)  # the referee has passed each


def test_under_unknown_ties_only_what_no_tie_rule_excuses_is_reported(audit):
    report = audit(SHELF / "reference.py", ties="unknown", **SMALL)
    assert report.status == "pass"
    assert 0 < report.engine.not_judged < report.engine.decisions
    assert report.engine.share_judged < 1
    assert set(found(audit(SHELF / "no_defence.py", ties="unknown", **SMALL))) == {"draw_lost"}
