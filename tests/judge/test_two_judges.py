"""The fast judge against the definition, on generated rules and on faults planted in it."""

import re
from collections import Counter
from fractions import Fraction

import forked
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from plain_search import ArbitraryEngine, PlainSearch, audit_in_this_process, report_and_log
from support import SHELF, SMALL, flags, flat, found, rule_sets, slow, solved_game

from bidcheck.checks.ask.recipe import Script
from bidcheck.checks.judge import definition
from bidcheck.checks.judge.grading import grade_decisions
from bidcheck.checks.model import auction as plain
from bidcheck.checks.model import referee
from bidcheck.checks.model.terms import Decision, Position, holders
from bidcheck.checks.truth.auctions import Auctions, Decisions
from bidcheck.solvers.rules import Rules


@given(
    rule_sets(4, 5), st.integers(0, 99), st.sampled_from("XO"), st.sampled_from(["all", "games"])
)
def test_counts_opening_and_witnesses(rules, seed, seat, scope):
    game, engine = solved_game(rules), ArbitraryEngine(rules, seed)
    report = audit_in_this_process(game, engine, seat=seat, scope=scope)

    search = PlainSearch(rules, seat, engine)
    starts = [
        Position("." * rules.cells, stake, rules.pot - stake, token)
        for stake in range(rules.pot + 1)
        for token in holders(rules)
    ]
    arising = search.arising(starts)
    everything = [
        game.position(seat, board, state)
        for board in np.flatnonzero(game.boards.is_open)
        for state in range(game.states.size)
    ]
    asked = arising if scope == "games" else everything
    kinds = Counter(filter(None, map(search.kind, asked)))
    not_judged = kinds.pop("not_judged", 0)
    assert (report.engine.decisions, report.engine.not_judged) == (len(asked), not_judged)
    beaten = {
        start.x_coins
        for start in starts
        if search.against_best(start, seat, True) < search.guarantee(start, seat, False)
    }
    assert report.engine.opening[seat] == (sorted(beaten) if kinds else [])

    kinds["wrong_outcome"] = sum(
        not definition.is_outcome(engine.outcome(*search.question(p)), search.guarantee, p, seat)
        for p in asked
    )
    kinds["wrong_price"] = sum(
        Fraction(engine.price(board)) != game.price(seat, game.boards.numbers[board])
        for board in {position.board for position in asked}
    )
    assert found(report) == +kinds
    assert {finding.kind for finding in report.findings} == set(+kinds)

    for finding in (finding for finding in report.findings if finding.question.op == "play"):
        played = referee.positions(rules, finding.witness)
        assert search.kind(played[finding.witness.at]) == finding.kind
        assert rules.ties_unknown or finding.reachable == (finding.position in arising)
        assert played[0] in starts or not finding.reachable
        assert not finding.witness.forfeit or search.kind(played[-1]) == "illegal"
        for position, auction in zip(played, finding.witness.auctions, strict=False):
            bid, square, _ = search.decision(position)
            assert bid == auction.bid_of(seat)
            assert auction.winner != seat or auction.square == square


@pytest.mark.slow
@given(rule_sets(7, 40), st.sampled_from("XO"), st.randoms(use_true_random=True))
def test_single_decisions_in_larger_games(rules, seat, chance):
    assert_the_judges_agree(solved_game(rules), seat, chance)


@given(st.sampled_from("XO"), st.randoms(use_true_random=True))
def test_single_decisions_in_the_real_game(solved, seat, chance):
    assert_the_judges_agree(solved(), seat, chance, decisions=5)


def assert_the_judges_agree(game, seat, chance, decisions=40):
    board = chance.choice(chance.choice(game.boards.layers))
    least_bids = game.least_safe_decisions(seat, board)[0]
    states = [chance.randrange(game.states.size) for _ in range(decisions)]
    made = [
        Decision(
            int(least_bids[state]) + chance.choice([-1, 0, 0, 1, 2, chance.randint(0, 20)]),
            chance.choice([*plain.free_squares(game.boards.names[board]) * 3, 0]),
            chance.random() < 0.5,
        )
        for state in states
    ]
    arrays = Decisions(*np.array(made).T)
    auctions = Auctions(game, seat, np.full(decisions, board), np.array(states), arrays)
    assert grade_decisions(auctions).tolist() == [
        definition.PlainJudge(game.rules, game.guarantee).grade(
            game.position(seat, board, state), seat, decision
        )
        for state, decision in zip(states, made, strict=True)
    ]


LENIENT = {
    "nothing is faulty": ("judge/grading.py", "= at_best < due", "= at_best < -1"),
    "a draw will do": ("judge/grading.py", "= at_best < due", "= at_best < np.minimum(due, DRAW)"),
    "no reply is higher": ("truth/auctions.py", "self.legal & (bids < theirs)", "bids < 0"),
    "ties are left out": ("truth/auctions.py", "(floor <= bids) & (bids <= theirs)", "(bids < 0)"),
    "their worst square": ("truth/results.py", ".min(axis=1), group", ".max(axis=1), group"),
    "winning is free": ("truth/auctions.py", "i_pay = self.bids if", "i_pay = 0 * self.bids if"),
}


def audit_with(module, right, wrong, engine, *words):
    """The end of the message: the question, and what each judge says of it."""
    command = ("bidcheck", "audit", SHELF / f"{engine}.py", *flags(SMALL), *words)
    done = forked.run(*command, planted=(f"checks/{module}", right, wrong))
    assert (done.returncode, done.stdout) == (4, "")
    head = "bidcheck: the fast judge and the definition differ, so no engine is judged. For "
    assert flat(done.stderr).startswith(head)
    return re.fullmatch(
        r".*, the first says (\w+) and the second (\w+)\.", flat(done.stderr)
    ).groups()


@pytest.mark.parametrize("scope", ["--scope=all", slow("--limit=500")])
@pytest.mark.parametrize("fault", LENIENT)
def test_a_lenient_judge_gives_exit_4_though_the_engine_errs_only_once(folder, fault, scope):
    fast, plain = audit_with(*LENIENT[fault], "one_wrong_decision", scope, "--jobs=1")
    assert fast == "right" and plain in ("secures_draw", "secures_loss", "forfeits")


@pytest.mark.parametrize(
    ("right", "wrong", "engine", "says"),
    [
        ("= at_best < due", "= at_best <= due", "reference", "secures_loss"),
        ("said <= game.with_luck[seat].at(*where)", "said < 2", "perfect_random", "wrong_claim"),
    ],
)
def test_a_harsh_judge_gives_exit_4_too(folder, right, wrong, engine, says):
    assert audit_with("judge/grading.py", right, wrong, engine, "--jobs=1") == (says, "right")


def test_an_unknown_rule_raises_everywhere():
    with pytest.raises(ValueError, match="ties cannot be 'dice'"):
        Rules(ties="dice")


@given(rule_sets(4, 7), st.integers(0, 99))
def test_live_games_are_legal_and_every_slip_is_seen_and_punished(rules, seed):
    game, engine = solved_game(rules), ArbitraryEngine(rules, seed)
    report, log = report_and_log(
        game, engine, ops=["play"], scope="live", games=30, stake=rules.pot // 2
    )
    searches, met, below = {seat: PlainSearch(rules, seat, engine) for seat in "XO"}, {}, 0
    for one in log.games:
        search, asked = searches[one.seat], one.history.positions[: len(one.answers)]
        kinds = [search.kind(position) for position in asked]
        met |= {(one.seat, position): kind for position, kind in zip(asked, kinds, strict=True)}
        slips = [at for at, kind in enumerate(kinds) if kind not in (None, "not_judged")]
        assert one.history.mistakes == slips
        for at in slips[:1]:
            due = search.guarantee(asked[at], one.seat, False)
            assert one.result < due or kinds[at] == "illegal"
        below += one.result < max(search.guarantee(p, one.seat, False) for p in asked)
    faults = Counter(kind for kind in met.values() if kind not in (None, "not_judged"))
    assert (report.engine.games, report.engine.decisions, found(report)) == (30, len(met), faults)
    assert report.engine.games_below_guarantee == below
    assert {finding.kind for finding in report.findings} == set(faults)
    for finding in report.findings:
        search = searches[finding.seat]
        played = referee.positions(rules, finding.witness)
        assert played[0].x_coins == rules.pot // 2
        assert search.kind(played[finding.witness.at]) == finding.kind
        for position, auction in zip(played, finding.witness.auctions, strict=False):
            assert auction.fits(finding.seat, search.decision(position))
        script = Script.of(finding)
        assert Script.read(script.spelt()) == script
