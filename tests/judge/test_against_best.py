"""The results against the best opponent are worked out only on boards that a game can come to."""

from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from plain_search import ArbitraryEngine, PlainSearch, audit_in_this_process, report_and_log
from support import rule_sets, solved_game

from bidcheck.checks.ask import selection
from bidcheck.checks.ask.answers import Answers, Batch
from bidcheck.checks.model.auction import free_squares
from bidcheck.checks.model.terms import Decision
from bidcheck.checks.proof import against_best, from_answers
from bidcheck.solvers.rules import Rules


class OneSquareEngine(ArbitraryEngine):
    """It has one square for each board, and so its games miss many boards."""

    def decision(self, board, *state):
        square = Random(repr((self.seed, board))).choice(free_squares(board))
        return super().decision(board, *state)._replace(square=square)


def report_of(game, engine, **options):
    return replace(audit_in_this_process(game, engine, **options), seconds=0)


def report_from_every_board(game, engine, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(against_best, "_boards_needed", lambda *_: np.ones(game.boards.size, bool))
        return report_of(game, engine, **options)


@given(rule_sets(5, 4), st.integers(0, 99), st.sampled_from("XO"), st.integers(0, 999))
def test_the_results_equal_those_of_a_plain_search_from_any_board(rules, seed, seat, pick):
    game, engine = solved_game(rules), OneSquareEngine(rules, seed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(selection, "BOARDS_IN_A_BLOCK", 3)  # so that a layer has many pages
        _, log = report_and_log(game, engine, ops=["play"], seat=seat)
    open_boards = np.flatnonzero(game.boards.is_open).tolist()
    start, search = open_boards[pick % len(open_boards)], PlainSearch(rules, seat, engine)
    results = against_best.results_against_best(log, seat, [start])
    for position in search.arising(game.position(seat, start, s) for s in range(game.states.size)):
        board, state = game.locate(position, seat)
        assert results[board][state] == search.against_best(position, seat, True)


@pytest.mark.slow
@given(
    rule_sets(5, 4),
    st.integers(0, 99),
    st.sampled_from([{}, {"stake": 0}, {"seat": "O"}, {"limit": 40}]),
)
def test_no_report_depends_on_the_boards_that_are_left_out(rules, seed, options):
    game, engine = solved_game(rules), OneSquareEngine(rules, seed)
    assert report_of(game, engine, **options) == report_from_every_board(game, engine, **options)


def test_the_chosen_squares_are_those_of_all_batches_on_a_board_and_none_that_is_off_it():
    def batch(board, *squares):
        codes = np.array([squares] * 3, np.int16)
        return Batch("X", "play", board, np.arange(len(squares)), tuple(codes))

    answers = Answers([batch(7, 0, 2, -1), batch(3, -3, 32767, 16), batch(7, 11)])
    assert np.array(answers.boards_and_chosen_squares()).tolist() == [[3, 7], [0, 0b1000_0000_0101]]


def test_games_go_on_by_the_engines_square_and_by_any_square_of_the_opponent():
    class FirstSquareEngine(ArbitraryEngine):
        def decision(self, board, *state):
            return super().decision(board, *state)._replace(square=board.index("."))

    game = solved_game(rules := Rules(pot=2, rows=1, columns=3))
    _, log = report_and_log(game, FirstSquareEngine(rules, 0), ops=["play"])
    needed = against_best._boards_needed(log, "X", [0]) & game.boards.is_open
    assert {game.boards.names[board] for board in np.flatnonzero(needed)} == {
        *("...", "X..", "O..", ".O.", "..O"),
        *("XX.", "XO.", "X.O", "OX.", "OO.", "O.O", ".OO"),
    }


@pytest.mark.parametrize("options", [{"limit": 40}, {"scope": "boundary"}])
def test_no_board_is_left_out_if_some_decisions_were_not_asked(options):
    game = solved_game(rules := Rules(pot=16, rows=1, columns=3))
    _, log = report_and_log(game, OneSquareEngine(rules, 0), ops=["play"], **options)
    assert against_best._boards_needed(log, "X", [0]).all()


class ErrsOffItsPath(OneSquareEngine):
    """As X, it is perfect on every board that its own games come to."""

    def __init__(self, game, seed):
        super().__init__(game.rules, seed)
        self.game, self.path = game, np.ones(game.boards.size, bool)
        _, log = report_and_log(game, self, ops=["play"], seat="X")
        self.path = against_best._boards_needed(log, "X", [0])

    def decision(self, board, seat, mine, *rest):
        if not self.path[number := self.game.boards.numbers[board]]:
            return super().decision(board, seat, mine, *rest)
        return Decision(*(part.item(mine) for part in self.game.least_safe_decisions(seat, number)))


@pytest.mark.slow
def test_a_witness_from_a_set_up_board_needs_the_results_from_that_board(monkeypatch):
    def from_the_empty_board(log, seat, first_boards):
        return against_best.results_against_best(log, seat, first_boards[:1])

    game, options = solved_game(Rules(pot=8, rows=2, columns=3)), {"ops": ["play"], "seat": "X"}
    engine = ErrsOffItsPath(game, seed=0)
    whole = report_from_every_board(game, engine, **options)
    assert whole.findings and not any(finding.reachable for finding in whole.findings)
    assert report_of(game, engine, **options) == whole
    monkeypatch.setattr(from_answers, "results_against_best", from_the_empty_board)
    assert report_of(game, engine, **options).findings != whole.findings
