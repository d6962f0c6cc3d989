"""What an engine gets against the best opponent."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from plain_search import ArbitraryEngine, PlainSearch, report_and_log
from support import rule_sets, solved_game

from bidcheck.checks.ask import selection
from bidcheck.checks.proof.against_best import results_against_best


@given(rule_sets(5, 4), st.integers(0, 99), st.sampled_from("XO"))
def test_the_results_equal_those_of_a_plain_search_in_every_state(rules, seed, seat):
    game, engine = solved_game(rules), ArbitraryEngine(rules, seed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(selection, "BOARDS_IN_A_BLOCK", 3)  # so that a layer has many pages
        _, log = report_and_log(game, engine, ops=["play"], seat=seat)
    results, search = results_against_best(log, seat), PlainSearch(rules, seat, engine)
    for board, state in product(range(game.boards.size), range(game.states.size)):
        position = game.position(seat, board, state)
        assert results[board][state] == search.against_best(position, seat, True)
