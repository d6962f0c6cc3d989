"""The bounds against the exact solver, and each check of values against a planted fault."""

import numpy as np
import pytest
from hypothesis import given
from msgspec.structs import replace
from support import MIXED, flags, flat, rule_sets, slow

from bidcheck.checks.model.errors import InternalError
from bidcheck.checks.model.progress import ignore
from bidcheck.checks.model.terms import Position
from bidcheck.checks.truth.results import ONE
from bidcheck.checks.values import checker, cross_check, proposals
from bidcheck.checks.values.floors import Floors
from bidcheck.checks.values.mixes import LaterScores, Mixes
from bidcheck.checks.values.values import Values
from bidcheck.solvers.mixed_exact import solve as exact
from bidcheck.solvers.rules import CHOICES, Rules

SMALL = {"rows": 1, "columns": 4, "pot": 8, "payment": "all-pay-richman"}
START = Position("....", 4, 4, None)
KNOWN_TIES = [rule for rule in CHOICES["ties"] if rule != "unknown"]


@given(rule_sets(most_cells=3, largest_pot=4).filter(lambda rules: not rules.ties_unknown))
def test_the_exact_solver_agrees_on_generated_games(rules):
    assert list(cross_check.fractions_disagree(rules)) == []


@pytest.mark.slow
@pytest.mark.parametrize("ties", KNOWN_TIES)
@pytest.mark.parametrize("payment", CHOICES["payment"])
def test_the_exact_solver_agrees_under_every_rule(ties, payment):
    for more in ({}, {"min_bid": 1, "full_board": "richer"}):
        rules = Rules(5, ties, payment, rows=1, columns=4, **more)
        assert list(cross_check.fractions_disagree(rules)) == []


@pytest.mark.slow
@pytest.mark.parametrize("ties", ["o", "toss", "rebid", "richer,rebid", "advantage", "last-loser"])
@pytest.mark.parametrize("payment", ["all-pay-richman", "all-pay-poorman"])
def test_the_bounds_are_close_in_every_state_of_the_real_board(solved, ties, payment):
    game = solved(pot=24, ties=ties, payment=payment)
    floors = Floors(game)
    floors.solve(0, game.states.all, ignore)
    for row in {floors[board] for board in range(game.boards.size)}:
        assert all(holds(game, row).all() for holds in cross_check.CHECKS)


def a_poor_solver(monkeypatch):
    propose = proposals.propose
    monkeypatch.setattr(
        proposals, "propose", lambda *all: [w + 0.01 * (w > 0) for w in propose(*all)]
    )


def a_solver_that_gives_no_bid(monkeypatch):
    monkeypatch.setattr(proposals, "_as_shares", lambda weights, _: 0 * weights)


def a_generous_checker(monkeypatch):
    secured = checker.MixedAuctions.secured
    monkeypatch.setattr(checker.MixedAuctions, "secured", lambda *all: secured(*all) + 100)


def value_moved_from_o_to_x(monkeypatch):
    floors = np.array([[ONE], [0]])
    monkeypatch.setattr(cross_check, "fractions_disagree", lambda _: iter([]))  # it would be first
    monkeypatch.setattr(proposals.Proposals, "floors", lambda *_: floors)


def an_exact_solver_that_misreads_ties(monkeypatch):
    solve = exact.solve
    monkeypatch.setattr(exact, "solve", lambda rules: solve(replace(rules, ties="x")))


@pytest.fixture
def planted(monkeypatch):
    cross_check._check_a_small_game.cache_clear()
    yield lambda plant: plant(monkeypatch)
    cross_check._check_a_small_game.cache_clear()


@pytest.mark.parametrize(
    ("plant", "check"),
    [
        (a_poor_solver, "values_add_up_to_one"),
        (a_solver_that_gives_no_bid, "values_add_up_to_one"),
        (a_generous_checker, "values_add_up_to_one"),
        (value_moved_from_o_to_x, "values_lie_between_the_guarantees"),
        (an_exact_solver_that_misreads_ties, "fractions_agree"),
    ],
)
def test_a_planted_fault_fails_its_check_each_time_it_is_asked(solved, planted, plant, check):
    planted(plant)
    values = Values(solved(**SMALL))
    for _ in range(2):
        with pytest.raises(InternalError, match=f"the check {check} fails on"):
            values.bounds(START, "X")


def test_a_failed_check_is_bidchecks_own_fault(bidcheck, planted):
    planted(a_poor_solver)
    done = bidcheck("explain", "....", "--stake=4", *flags(MIXED))
    assert (done.returncode, done.stdout) == (4, "")
    assert "values_add_up_to_one" in flat(done.stderr)


@pytest.mark.parametrize("rare", [1e-3, slow(1e-12), 1e-200])
def test_after_a_tie_the_checker_weighs_the_other_bids_however_light(solved, rare):
    game = solved(rows=1, columns=3, pot=4, ties="rebid", payment="all-pay-richman")
    mixes = Mixes.of(np.array([2]), np.array([[rare, 1, 3 * rare]]))
    later = LaterScores(won=np.full(5, ONE), lost=np.zeros(5))
    against_a_bid_of_1 = checker.MixedAuctions(game, "X", mixes).by_reply(later).expected[0, 1]
    assert 0 <= 3 * ONE // 4 - against_a_bid_of_1 <= 2
