"""The scores: the known values, the plain definition, and what else must agree with them."""

from fractions import Fraction
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import (
    HALF,
    WEAK,
    S,
    good_but,
    read_json,
    rule_sets,
    slow,
    solved_game,
    write,
)

from bidcheck.checks.model.terms import OPPONENTS
from bidcheck.checks.strength.chances import Chances
from bidcheck.checks.strength.definition import plain_score
from bidcheck.checks.strength.exact import ONE, Scores
from bidcheck.checks.strength.strategy import Strategy
from bidcheck.checks.truth.auctions import Decisions
from bidcheck.checks.truth.boards import EMPTY_BOARD

QUARTER = HALF.replace("// 2", "// 4")
ROUNDING = Fraction(2, 10**8)


@pytest.mark.parametrize(
    ("source", "options", "known"),
    [
        slow(WEAK, {"pot": 40, "seat": "X", "stake": 20}, (0, 0.015172, 0.288166)),
        (HALF, {"pot": 40, "seat": "X", "stake": 20}, (0, 0.090313, 0.752616)),
        slow(QUARTER, {"pot": 40, "seat": "O", "stake": 21}, (0, 0.090339, 0.791505)),
        slow(HALF, {"pot": 20}, (0, 0.132326, 0.761874)),
        slow(HALF, {"pot": 20, "ties": "toss"}, (0, 0.135295, 0.763073)),
        slow(HALF, {"pot": 20, "ties": "unknown"}, (0, 0.135295, 0.763073)),
        slow(HALF, {"pot": 20, "ties": "rebid"}, (0, 0.139688, 0.770326)),
        slow(HALF, {"pot": 20, "ties": "alternate"}, (0, 0.133327, 0.763954)),
        slow(HALF, {"pot": 20, "payment": "poorman"}, (0.214286, 0.423498, 0.727616)),
    ],
)
def test_the_known_values(audit, source, options, known):
    found = audit(write("bot.py", source), strength=True, scope="games", **options).engine.strength
    assert found.exact
    assert tuple(round(getattr(found, opponent), 6) for opponent in OPPONENTS) == known
    assert found.overall == pytest.approx(sum(known) / 3, abs=1e-6)


def arbitrary(game, seed):
    """Any decision in each state, and now and then an illegal one."""

    def one(seat, board, state):
        chance = Random(f"{seed} {board} {state}")
        name, mine = game.boards.names[board], int(game.states.mine[state])
        if chance.random() < 0.08:
            return (
                chance.randint(-1, mine + 1),
                chance.randint(-1, len(name)),
                chance.randint(-1, 1),
            )
        free = [square for square, mark in enumerate(name) if mark == "."]
        lowest = min(mine, game.rules.min_bid)
        return chance.randint(lowest, mine), chance.choice(free), chance.randint(0, 1)

    return lambda seat, wanted: [
        Decisions(*np.array([one(seat, board, state) for state in states], np.int16).T)
        for board, states in wanted
    ]


@given(rule_sets(), st.sampled_from("XO"), st.integers(0, 99))
def test_the_fast_scores_are_those_of_the_definition(rules, seat, seed):
    game = solved_game(rules)
    strategy = Strategy(game, seat, game.states.starts(seat), arbitrary(game, seed))
    scores = Scores(strategy)
    for opponent in OPPONENTS:
        plain = plain_score(rules, seat, strategy.decision, opponent)
        for board, (states, _) in strategy.by_board.items():
            for state in states.tolist():
                fast = Fraction(int(scores.on(opponent, board)[state]), ONE)
                gap = abs(fast - plain(game.position(seat, board, state)))
                assert gap <= (0 if opponent == "best" else ROUNDING)


@given(rule_sets(), st.sampled_from("XO"), st.integers(0, 99))
def test_the_costs_of_the_changed_decisions_add_up_to_the_fall(rules, seat, seed):
    """Exactly against the random opponent. A careful one also changes its replies."""
    game, olds = solved_game(rules), arbitrary(solved_game(rules), seed + 1)
    starts = game.states.starts(seat)
    new = Strategy(game, seat, starts, arbitrary(game, seed))
    before, now = (
        Scores(Strategy(game, seat, starts, olds).extended_to(new.reach, olds)),
        Scores(new),
    )
    chances, costs = Chances(new, now, before), np.zeros(3)
    for auctions in new.forwards():
        where = auctions.boards, auctions.states
        losses = (before.at(*where) - before.after(auctions)) / ONE
        losses[0] = np.maximum(losses[0], 0)  # the best opponent is not followed everywhere
        costs += (chances.at(*where) * losses).sum(axis=1)
    falls = np.array([float(before.means()[one] - now.means()[one]) for one in OPPONENTS])
    assert costs[2] == pytest.approx(falls[2], abs=float(2 * ROUNDING))
    assert (costs >= falls - float(2 * ROUNDING)).all()


RULES = [
    {},
    {"ties": "toss"},
    {"ties": "unknown", "min_bid": 1},
    {"ties": "rebid"},
    {"ties": "richer,rebid", "full_board": "richer"},
    {"ties": "last-winner", "payment": "poorman"},
    {"ties": "alternate", "payment": "all-pay-richman"},
    {"ties": "x", "payment": "all-pay-poorman"},
]
CARELESS_BOT = "if (mine * 7 + board.count('.')) % 5 == 0: return mine // 2, board.index('.')"


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULES)
def test_a_match_against_a_random_player_gives_the_random_score(bidcheck, audit, rules):
    """Not under `advantage`, where the match's player never concedes a tie."""
    engine = good_but(CARELESS_BOT, **rules)
    words = [f"--{name.replace('_', '-')}={value}" for name, value in (S | rules).items()]
    bidcheck("match", engine, "random+random", "--stakes=0-16", "--json=m.json", *words)
    match = read_json("m.json")
    score = audit(engine, strength=True, **S, **rules).engine.strength.random
    assert match["exact"]
    assert score == pytest.approx(match["rates"]["win"] + match["rates"]["draw"] / 2, abs=2e-8)


@pytest.mark.slow
@pytest.mark.parametrize("rules", [{}, {"ties": "advantage"}, {"payment": "poorman"}])
def test_the_best_score_agrees_with_the_opening_and_the_real_game(audit, solved, rules):
    engine, game = good_but(CARELESS_BOT, **rules), solved(rows=2, columns=3, pot=16, **rules)
    beaten = audit(engine, **S, **rules).engine.opening["O"]
    assert 0 < len(beaten) < 17
    for stake in range(0, 17, 2):
        result = audit(engine, strength=True, seat="O", stake=stake, **S, **rules).engine
        games = [("loss", "draw", "win").index(start.game.result) / 2 for start in result.starts]
        due = game.guarantees["O"][EMPTY_BOARD][game.states.starts("O", stake)].mean() / 2
        assert result.strength.best == sum(games) / len(games)
        assert (result.strength.best < due) == (stake in beaten)
        assert result.perfect_strength.best == due


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [{"scope": "boundary"}, {"limit": 50}, {"scope": "live", "games": 9}, {"repeat": 2}],
)
def test_the_scores_do_not_depend_on_what_the_audit_asked(audit, options):
    engine = good_but(CARELESS_BOT)
    whole, plain = audit(engine, strength=True, **S), audit(engine, **S, **options)
    report = audit(engine, strength=True, **S, **options)
    assert report.engine.strength == whole.engine.strength
    assert (report.verdict, report.findings) == (plain.verdict, plain.findings)


def test_the_yardstick_is_the_perfect_player(audit):
    engine = audit(good_but(""), compare="strength", **S).engine
    assert engine.strength == engine.perfect_strength
    assert engine.strength.best == 0.5
