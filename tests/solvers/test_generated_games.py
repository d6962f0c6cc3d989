import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from support import priced_games, rule_sets

from bidcheck.checks.cross.apart import solve_here
from bidcheck.checks.cross.run import cross_check, search
from bidcheck.checks.proof import referee
from bidcheck.checks.report.record import RESULTS, Auction
from bidcheck.checks.states import holders, state_of
from bidcheck.solvers.brute import literal
from bidcheck.solvers.brute.selfplay import decide
from bidcheck.solvers.integer.boards import Game
from bidcheck.solvers.integer.thresholds import thresholds
from bidcheck.solvers.rules import OTHER, Rules


def agreed(rules):
    record, answers = cross_check(rules, search(rules), lambda: solve_here(rules))
    assert record.disagreements == 0, record.examples[0]
    return answers


def assert_literal_loop_agrees(answers):
    truth = answers.truth
    states = [truth.purses.number(*state) for state in literal.states(truth.rules)]
    assert sorted(states) == list(range(truth.purses.size))
    for view, tables in answers.tables.items():
        due = literal.guarantees(truth.rules, truth.tree, *view)
        for table in tables.values():
            assert (table[np.arange(truth.tree.size)][:, states] == due).all()


@given(priced_games())
def test_three_solvers_agree_where_prices_are_whole(rules):
    assert set(agreed(rules).tables["X", False]) == {"integer", "exact", "brute"}


@given(priced_games())
def test_the_threshold_recursion_meets_the_plain_one_where_prices_are_whole(rules):
    needs, place_of = thresholds(Game(rules), rules, "O", False, False)
    plain = solve_here(rules)["integer"].least_purses["O"]
    assert [needs[place][0][0] for place in place_of] == plain


@given(rule_sets())
def test_the_solvers_agree_with_the_literal_loop_under_any_rules(rules):
    assert_literal_loop_agrees(agreed(rules))


@pytest.mark.parametrize(
    "options",
    [{"pot": 8}, {"pot": 7, "ties": "alternate", "min_bid": 1, "full_board": "richer"}],
    ids=str,
)
def test_the_literal_loop_on_the_real_board(solved, options):
    assert_literal_loop_agrees(solved(**options))


class PerfectAgainstAnyone(RuleBasedStateMachine):
    """Whatever legal bids the opponent makes, the perfect player's guarantee never falls."""

    real_game = None

    @initialize(rules=st.none() | rule_sets(6, 40), seat=st.sampled_from("XO"), data=st.data())
    def start(self, rules, seat, data):
        if rules is None:
            PerfectAgainstAnyone.real_game = self.real_game or search(Rules())
        self.truth = search(rules) if rules else self.real_game
        self.rules, self.seat = self.truth.rules, seat
        stake = data.draw(st.integers(0, self.rules.pot))
        token = data.draw(st.sampled_from(holders(self.rules)))
        self.position = referee.Position(
            "." * self.rules.cells, stake, self.rules.pot - stake, token
        )
        self.promised = self.guarantee()

    def spot(self):
        board = self.truth.tree.numbers[self.position.board]
        return board, state_of(self.truth, self.seat, *self.position[1:])

    def guarantee(self):
        board, state = self.spot()
        return self.truth.guarantees(self.seat)[board][state]

    def result(self):
        return referee.result(self.rules, self.position, self.seat)

    @precondition(lambda self: self.result() is None)
    @rule(data=st.data())
    def auction(self, data):
        (board, state), seat, token = self.spot(), self.seat, self.position.token
        bid, move, spend = (
            part[0, state].item() for part in decide(self.truth, seat, np.array([board]))
        )
        purse = self.position.purses(seat)[1]
        lowest = min(self.rules.min_bid, purse)
        near = st.integers(bid - 1, bid + 1).map(lambda reply: min(max(reply, lowest), purse))
        bids = {seat: bid, OTHER[seat]: data.draw(near | st.integers(lowest, purse))}
        spend = spend if token == seat else data.draw(st.booleans())
        winner = max(bids, key=bids.get)
        if bids["X"] == bids["O"]:
            winner = data.draw(st.sampled_from(referee.tie_winners(self.rules, token, spend)))
        square = self.truth.tree.children[seat][board].tolist().index(move)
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
