"""The scores of an engine that shows its dice, against a plain recursion in fractions."""

import json
from fractions import Fraction
from functools import cache
from random import Random
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import HALF, UNIFORM, rule_sets, solved_game, write

from bidcheck.checks.dice.asking import DiceAsker
from bidcheck.checks.dice.findings import exploit, exploitable_starts
from bidcheck.checks.dice.scores import DiceScores
from bidcheck.checks.dice.strategy import DiceStrategy
from bidcheck.checks.engines.protocol import read_response
from bidcheck.checks.model.auction import free_squares, legal_bids, marked, result, ways
from bidcheck.checks.model.terms import OPPONENTS, Decision
from bidcheck.checks.strength.definition import CHANCE_OF_CARE, POINTS
from bidcheck.checks.truth.results import ONE
from bidcheck.checks.values.values import Values

RICHER = {"payment": "all-pay-richman", "ties": "richer,x", "pot": 20, "stake": 10, "seat": "X"}


class ArbitraryDice:
    """Its answers follow from the question and the seed. A few are illegal."""

    def __init__(self, seed):
        self.seed = seed

    def bids(self, *question):
        chance = Random(f"{self.seed} {question}")
        return [chance.choice([0, 0, 1, 3, 0.7, 1e-12]) for _ in range(question[2] + 1)]

    def place(self, board, *question):
        chance = Random(f"{self.seed} {board} {question}")
        return chance.choice(free_squares(board) * 20 + [0])

    def ask(self, requests, advance):
        for at, one in enumerate(requests):
            purses = zip(one.mine, one.theirs, strict=True)
            said = [getattr(self, one.op)(one.board, one.seat, *p, bool(one.token)) for p in purses]
            line = json.dumps({"id": 1, "weights" if one.op == "bids" else "squares": said})
            yield at, read_response(line.encode(), 1, one)


def plain_score(rules, seat, engine, opponent):
    def ask(function, position):
        return function(position.board, seat, *position.purses(seat), position.token == seat)

    def placed(winner, paid, choose):
        free = free_squares(paid.board)
        if winner != seat:
            return choose([score(marked(paid, winner, square)) for square in free])
        square = ask(engine.place, paid)
        return score(marked(paid, seat, square)) if square in free else Fraction(0)

    def against(position, weights, replies, choose):
        total = settled = Fraction(0)
        for reply in replies:
            for bid, weight in enumerate(map(Fraction, weights)):
                if bid not in legal_bids(rules, len(weights) - 1):
                    settled += weight
                elif weight and (may_go := ways(rules, position, seat, Decision(bid, 0), reply)):
                    after = [placed(*way, choose) for way in may_go]
                    total += weight * (mean if rules.tosses else choose)(after)
                    settled += weight
        return total / settled if settled else Fraction(1, 2)

    @cache
    def score(position):
        if ending := result(rules, position, seat):
            return POINTS[ending]
        if not any(weights := ask(engine.bids, position)):
            return Fraction(0)
        replies, care = legal_bids(rules, position.purses(seat)[1]), CHANCE_OF_CARE[opponent]
        careful = min(against(position, weights, [reply], min) for reply in replies)
        return care * careful + (1 - care) * against(position, weights, replies, mean)

    return score


def scored(rules, seat, seed):
    game, engine = solved_game(rules), ArbitraryDice(seed)
    return (
        game,
        engine,
        DiceScores(DiceStrategy(DiceAsker(game, engine, 0), seat, game.states.starts(seat))),
    )


GAMES = rule_sets(most_cells=3, largest_pot=4).filter(lambda rules: not rules.ties_unknown)


@given(GAMES, st.sampled_from("XO"), st.integers(0, 99))
def test_the_scores_equal_those_of_the_plain_recursion(rules, seat, seed):
    game, engine, scores = scored(rules, seat, seed)
    for opponent in OPPONENTS:
        plain = plain_score(rules, seat, engine, opponent)
        for state in scores.strategy.starts.tolist():
            found = Fraction(scores.on(opponent, 0).item(state), ONE)
            assert abs(plain(game.position(seat, 0, state)) - found) < Fraction(1, 10**7)


@pytest.mark.slow
@given(GAMES, st.sampled_from("XO"), st.integers(0, 99))
def test_an_exploitable_start_always_has_a_decision_that_gives_value_away(rules, seat, seed):
    game, _, scores = scored(rules, seat, seed)
    values = Values(game)
    for start in exploitable_starts(values, scores, 0.001):
        found = exploit(values, scores, [start]).exploit
        assert found.gets < found.worth - 1e-5
        assert found.best < found.value - 0.001


@pytest.mark.slow
def test_the_known_scores(audit):
    uniform = audit(write("uniform.py", UNIFORM), **RICHER).engine.strength
    assert uniform.best == pytest.approx(0.0057773815, abs=1e-8)
    assert uniform.exploitability == pytest.approx(0.6276540 - 0.0057774, abs=2e-7)
    half = audit(write("half.py", HALF), strength=True, scope="games", **RICHER).engine.strength
    assert (half.best, half.exploitability) == (0, pytest.approx(0.6276540, abs=1e-7))


@pytest.mark.slow
@pytest.mark.parametrize("ties", ["toss", "advantage"])
def test_one_bid_with_all_the_weight_scores_as_play_does(audit, ties):
    one_bid = UNIFORM.replace("[1] * (m + 1)", "[0] * (m // 2) + [5] + [0] * (m - m // 2)")
    options = {"board": "1x4", "pot": 6, "ties": ties, "strength": True}
    both = [audit(write("e.py", source), **options).engine.strength for source in (HALF, one_bid)]
    plays, mixes = ([getattr(one, name) for name in (*OPPONENTS, "value")] for one in both)
    assert plays == pytest.approx(mixes, abs=1e-7)
