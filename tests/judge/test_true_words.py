"""Every sentence of a finding that states a fact, against the definition."""

from collections import Counter
from itertools import product
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from plain_search import ArbitraryEngine, PlainSearch, audit_in_this_process
from support import SHELF, SMALL, WEAK, flat, good_but, rule_sets, slow, solved_game, variant, write

from bidcheck.checks.model import auction as plain
from bidcheck.checks.model import referee
from bidcheck.checks.model.terms import DRAW, LOSS, RESULTS, WIN, Decision, Position
from bidcheck.checks.proof import patterns
from bidcheck.checks.report import finding_words, game_words, terminal
from bidcheck.solvers.rules import OTHER


def safe_decisions(search, position):
    rules, seat = search.rules, search.seat
    spends = (True, False) if plain.chooser(rules, position.token) == seat else (None,)
    every = product(
        plain.legal_bids(rules, position.purses(seat)[0]),
        plain.free_squares(position.board),
        spends,
    )
    return {
        (bid, square, spend)
        for bid, square, spend in every
        if search.judge.secures(position, seat, Decision(bid, square, spend is not False), False)
        >= search.guarantee(position, seat, False)
    }


def changes(search, position):
    """Each set of changes that makes the engine's decision safe."""
    bid, square, spend = search.decision(position)
    return {
        frozenset(
            ["a higher bid"] * (b > bid)
            + ["a lower bid"] * (b < bid)
            + ["another square"] * (s != square)
            + ["the other choice for a tie"] * (t not in (None, spend))
        )
        for b, s, t in safe_decisions(search, position)
    }


SINGLE = {
    "the other choice for a tie": "wrong_tie_choice",
    "a lower bid": "bid_too_high",
    "a higher bid": "bid_too_low",
    "another square": "wrong_square",
}


def cause(search, position):
    mending = changes(search, position)
    return next((name for one, name in SINGLE.items() if {one} in mending), "several_changes")


def positions_of(game, seat):
    boards = np.flatnonzero(game.boards.is_open)
    return [game.position(seat, b, state) for b in boards for state in range(game.states.size)]


@given(rule_sets(4, 5), st.integers(0, 99), st.sampled_from("XO"), st.data())
def test_causes_safe_bids_replies_and_games(rules, seed, seat, data):
    game, engine = solved_game(rules), ArbitraryEngine(rules, seed)
    stake = data.draw(st.integers(0, rules.pot))
    report = audit_in_this_process(game, engine, seat=seat, stake=stake)
    search, other = PlainSearch(rules, seat, engine), OTHER[seat]

    unsafe = [p for p in positions_of(game, seat) if search.kind(p) in ("win_lost", "draw_lost")]
    assert Counter((search.kind(p), cause(search, p)) for p in unsafe) == {
        (group.kind, group.cause): group.count
        for group in report.engine.groups
        if group.kind.endswith("_lost")
    }

    def assert_every_mistake_is_marked(witness):
        played = referee.positions(rules, witness)
        played = played if witness.forfeit else played[:-1]
        for at, position in enumerate(played):
            is_fault = search.kind(position) not in (None, "not_judged")
            assert bool(game_words.mark(witness, at)) == is_fault
        whole = referee.positions(rules, witness)
        assert witness.giveaways == [
            at
            for at, auction in enumerate(witness.auctions)
            if search.guarantee(whole[at + 1], seat, False)
            > search.guarantee(whole[at], seat, True)
            and not (rules.tosses and auction.x_bid == auction.o_bid)
        ]
        assert witness.illegal == (search.decision(whole[-1])[:2] if witness.forfeit else None)

    for finding in (finding for finding in report.findings if finding.question.op == "play"):
        position, witness = finding.position, finding.witness
        assert_every_mistake_is_marked(witness)
        assert safe_decisions(search, position) == {
            (bid, option.square, option.spend)
            for option in finding.safe
            for low, high in option.bids
            for bid in range(low, high + 1)
        }
        if finding.kind == "illegal":
            continue
        assert finding.cause == cause(search, position)
        mending, needed = (
            changes(search, position),
            frozenset(finding_words.changes_needed(finding)),
        )
        assert needed in mending and len(needed) == min(map(len, mending))

        after = referee.positions(rules, witness)[witness.at + 1]
        own, others = (search.guarantee(after, s, False) for s in (seat, other))
        endless = witness.auctions[witness.at].winner is None
        assert finding.secures == RESULTS[DRAW if endless else search.guarantee(after, seat, True)]
        claims = {
            f"Now {other} can force a win.": others == WIN,
            f"Now {other} can hold {seat} to a draw.": others >= DRAW,
            f"Now {seat} can no longer force a win.": own < WIN,
            f"Now {seat} can no longer force even a draw.": own == LOSS,
            f"That ends the game: {other} wins.": plain.result(rules, after, seat) == "loss",
            "That ends the game: a draw.": endless or plain.result(rules, after, seat) == "draw",
        }
        assert [
            true for claim, true in claims.items() if claim in finding_words.story(finding)[2]
        ] == [True]

    for start in report.engine.starts:
        position = Position("." * rules.cells, stake, rules.pot - stake, start.game.token)
        assert_every_mistake_is_marked(start.game)
        assert start.guarantee == RESULTS[search.guarantee(position, seat, False)]
        gets = search.against_best(position, seat, True)
        assert start.game.result == RESULTS[gets]
    assert len(report.engine.starts) == 1 + rules.has_token


class NearlyPerfect(ArbitraryEngine):
    """Arbitrary in a few states, so that its faults often have something in common."""

    def __init__(self, game, seed, slips):
        super().__init__(game.rules, seed)
        self.game, self.slips = game, slips

    def decision(self, board, seat, mine, theirs, token):
        number, state = (
            self.game.boards.numbers[board],
            self.game.states.number(mine, theirs, bool(token)),
        )
        if (seat, mine) in self.slips:
            return super().decision(board, seat, mine, theirs, token)
        return Decision(
            *(part.item(state) for part in self.game.least_safe_decisions(seat, number))
        )


@pytest.mark.slow
@given(
    rule_sets(3, 6),
    st.integers(0, 99),
    st.sets(st.tuples(st.sampled_from("XO"), st.integers(0, 6)), min_size=1, max_size=3),
)
def test_patterns_and_mirror_images(rules, seed, slips):
    game = solved_game(rules)
    engine = NearlyPerfect(game, seed, slips)
    with patch.object(patterns, "LEAST_POT_FOR_A_BOUNDARY", 0):
        report = audit_in_this_process(game, engine, ops=["play"])
    searches = {seat: PlainSearch(rules, seat, engine) for seat in "XO"}
    faults = [
        (seat, position)
        for seat, search in searches.items()
        for position in positions_of(game, seat)
        if search.kind(position) not in (None, "not_judged")
    ]

    def one_coin_changes_the_result(seat, position):
        mine, theirs = position.purses(seat)
        moved = ((mine + step, theirs - step * (not rules.to_bank)) for step in (-1, 0, 1))
        near = (
            Position.seen_by(seat, position.board, *p, position.token)
            for p in moved
            if plain.fits_the_pot(rules, *p)
        )
        return len({game.guarantee(neighbour, seat) for neighbour in near}) > 1

    above = sum(searches[seat].decision(p).bid > p.purses(seat)[0] for seat, p in faults)
    for pattern in report.engine.patterns:
        assert {
            "at_a_price": all(one_coin_changes_the_result(*fault) for fault in faults),
            "no_defence": all(game.guarantee(p, seat) == DRAW for seat, p in faults),
            "above_the_purse": f"in {above} decision" in pattern.text,
            "one_seat": all(f"is as {seat}." in pattern.text for seat, _ in faults),
        }[pattern.name]
    for finding in (finding for finding in report.findings if finding.mirror):
        board, other = finding.board.translate(str.maketrans("XO", "OX")), OTHER[finding.seat]
        token = finding.token and OTHER[finding.token]
        mirrored = Position.seen_by(other, board, finding.mine, finding.theirs, token)
        assert searches[other].kind(mirrored) == finding.kind
    assert (
        sum(finding.count for finding in report.findings) == len(faults)
        or len(report.findings) == 12
    )


@pytest.mark.parametrize(
    ("options", "state", "decision", "heading"),
    [
        (
            {"board": "1x3", "ties": "advantage"},
            ("XX.", 2),
            (2, 2, False),
            "the tie should not be conceded",
        ),
        (
            {"board": "3x2", "ties": "alternate", "full_board": "richer"},
            ("OO....", 3),
            (1, 5),
            "the bid is too high",
        ),
    ],
)
def test_the_heading_names_the_change_that_mends_it(audit, options, state, decision, heading):
    engine = good_but(
        f"if (board, mine) == {state} and seat == 'X' and token: return {decision}",
        pot=4,
        **options,
    )
    (finding,) = audit(engine, pot=4, **options).findings
    assert finding_words.title(finding).endswith(f": {heading}")


@pytest.mark.slow
def test_a_start_that_is_lost_anyway(audit):
    report = audit(write("weak.py", WEAK), pot=20, seat="X", scope="games", stake=10)
    text = flat("\n".join(terminal.summary(report)))
    assert "Real game As X from stake 10, even a perfect X loses to a perfect O." in text
    assert "be beaten" not in text and "perhaps at others" not in text


@pytest.mark.parametrize("scope", [slow("all"), "boundary", slow("games")])
def test_the_named_start_comes_first_under_any_scope(audit, scope):
    engine = SHELF / "no_defence.py"
    stake = audit(engine, **SMALL).engine.opening["O"][-1]
    report = audit(engine, scope=scope, stake=stake, seat="O", **SMALL)
    (start,) = report.engine.starts
    assert (start.guarantee, start.game.result) == ("draw", "loss")
    assert report.findings[0].witness.stake == stake


def test_a_fault_in_the_real_game_fails_even_outside_the_scope(audit):
    engine = variant("if (board, mine) == ('......', 32): bid = -1")
    assert audit(engine, scope="boundary", **SMALL).status == "pass"
    assert audit(engine, scope="boundary", stake=32, **SMALL).status == "fail"


def test_a_witness_has_one_mistake_where_it_can_and_mirror_images_are_one_finding(audit):
    report = audit(write("weak.py", WEAK), ties="advantage", **SMALL)
    assert all(finding.mirror for finding in report.findings)
    assert len(report.findings) == len(report.engine.groups) / 2
    assert report.findings[0].witness.mistakes == [report.findings[0].witness.at]
