import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from support import priced_games, rule_sets, solutions_here, solved_game

from bidcheck.checks.model import auction as plain
from bidcheck.checks.model import referee
from bidcheck.checks.model.finding import Auction
from bidcheck.checks.model.terms import RESULTS, Position, holders
from bidcheck.checks.play.perfect import Perfect
from bidcheck.checks.truth.processes import solve_by
from bidcheck.solvers.brute import literal
from bidcheck.solvers.integer.boards import Game
from bidcheck.solvers.integer.thresholds import thresholds
from bidcheck.solvers.rules import OTHER, Rules


def solve_and_check(rules):
    solved_game(rules)
    return solutions_here(rules)


def assert_literal_loop_agrees(solutions):
    truth = solutions.brute
    states = [truth.purses.number(*state) for state in literal.states(truth.rules)]
    assert sorted(states) == list(range(truth.purses.size))
    for view, tables in solutions.tables.items():
        due = literal.guarantees(truth.rules, truth.tree, *view)
        for table in tables.values():
            assert (table[np.arange(truth.tree.size)][:, states] == due).all()


@given(priced_games())
def test_three_solvers_agree_where_prices_are_whole(rules):
    assert set(solve_and_check(rules).tables["X", False]) == {"integer", "exact", "brute"}


@given(priced_games())
def test_the_threshold_recursion_meets_the_plain_one_where_prices_are_whole(rules):
    needs, place_of = thresholds(Game(rules), rules, "O", False, False)
    by_price = solve_by("integer", rules).least_purses["O"]
    assert [needs[place][0][0] for place in place_of] == by_price


@given(rule_sets())
def test_the_solvers_agree_with_the_literal_loop_under_any_rules(rules):
    assert_literal_loop_agrees(solve_and_check(rules))


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [{"pot": 8}, {"pot": 7, "ties": "alternate", "min_bid": 1, "full_board": "richer"}],
    ids=str,
)
def test_the_literal_loop_on_the_real_board(solutions, options):
    assert_literal_loop_agrees(solutions(**options))


class PerfectAgainstAnyone(RuleBasedStateMachine):
    """Whatever legal bids the opponent makes, the perfect player's guarantee never falls."""

    real_game = None

    @initialize(rules=st.none() | rule_sets(6, 40), seat=st.sampled_from("XO"), data=st.data())
    def start(self, rules, seat, data):
        if rules is None:
            PerfectAgainstAnyone.real_game = self.real_game or solved_game(Rules())
        self.game = solved_game(rules) if rules else self.real_game
        self.rules, self.seat = self.game.rules, seat
        stake = data.draw(st.integers(0, self.rules.pot))
        token = data.draw(st.sampled_from(holders(self.rules)))
        self.position = Position("." * self.rules.cells, stake, self.rules.pot - stake, token)
        self.promised = self.guarantee()

    def guarantee(self):
        return self.game.guarantee(self.position, self.seat)

    def result(self):
        return plain.result(self.rules, self.position, self.seat)

    @precondition(lambda self: self.result() is None)
    @rule(data=st.data())
    def auction(self, data):
        (board, state), seat, token = (
            self.game.locate(self.position, self.seat),
            self.seat,
            self.position.token,
        )
        bid, square, spend = (
            part.item(state)
            for part in Perfect(self.game).decisions(seat, board, self.game.states.all)
        )
        purse = self.position.purses(seat)[1]
        lowest = min(self.rules.min_bid, purse)
        near = st.integers(bid - 1, bid + 1).map(lambda reply: min(max(reply, lowest), purse))
        bids = {seat: bid, OTHER[seat]: data.draw(near | st.integers(lowest, purse))}
        spend = spend if token == seat else data.draw(st.booleans())
        winner = max(bids, key=bids.get)
        if bids["X"] == bids["O"]:
            if not (may_win := plain.tie_winners(self.rules, self.position, spend)):
                return
            winner = data.draw(st.sampled_from(may_win))
        if winner != seat:
            free = [at for at, mark in enumerate(self.position.board) if mark == "."]
            square = data.draw(st.sampled_from(free))
        auction = Auction(bids["X"], bids["O"], winner, square, token, spend)
        self.position = referee.play(self.rules, self.position, auction)

    @precondition(lambda self: self.result() is not None)
    @rule()
    def the_promise_is_kept(self):
        assert RESULTS.index(self.result()) >= self.promised

    @invariant()
    def the_guarantee_never_falls(self):
        assert self.guarantee() >= self.promised
        self.promised = self.guarantee()


TestPerfectAgainstAnyone = PerfectAgainstAnyone.TestCase
TestPerfectAgainstAnyone.settings = settings(stateful_step_count=12)
