"""Each picture on the page, read back from its HTML and held to the plain definition."""

import re
from itertools import product
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st
from kinds_of_page import audit_of
from plain_search import ArbitraryEngine, PlainSearch, audit_in_this_process
from support import S, rule_sets, solved_game

import bidcheck as library
from bidcheck.checks.model import auction as plain
from bidcheck.checks.model.terms import Decision
from bidcheck.checks.report import html, pictures


def articles(report):
    return re.findall(r'<article class="card finding".*?</article>', html.render(report), re.DOTALL)


def squares(board, sign):
    cells = re.findall(r'<span class="([^"]*)"><i>(\d+)</i>', board)
    return [int(square) for classes, square in cells if sign in classes.split()]


def boards(article):
    return re.findall(r'<div class="board".*?</div>', article, re.DOTALL)


def drawn_bids(article, colour):
    """Each (bid, square, spend) that is painted so, in any track."""
    tracks = re.findall(
        r"<span>(?:square (\d+)(?:, (\w+))?|no free square)</span>\s*<svg(.*?)</svg>",
        article,
        re.DOTALL,
    )
    return {
        (bid, int(square) if square else None, choice != "concede")
        for square, choice, track in tracks
        for path in re.findall(f'class="{colour}" d="([^"]*)"', track)
        for first, end in re.findall(r"M(\d+) 0H(\d+)", path)
        for bid in range(int(first), int(end))
    }


def check_pictures(report, search):
    for finding, article in zip(report.findings, articles(report), strict=True):
        if finding.question.op != "play":
            continue
        position, seat = finding.position, finding.seat
        bid, square, spend = search.decision(position)
        may_choose = plain.chooser(search.rules, position.token) == seat
        free = plain.free_squares(position.board)
        every = product(
            plain.legal_bids(search.rules, finding.mine), free, (True, False)[: 1 + may_choose]
        )
        due = search.guarantee(position, seat, False)
        safe = {
            d for d in every if search.judge.secures(position, seat, Decision(*d), False) >= due
        }
        assert drawn_bids(article, "safe") == safe
        own = (bid, square if square in free else None, spend or not may_choose)
        assert drawn_bids(article, "unsafe") == ({own} if 0 <= bid <= finding.mine else set())
        assert own not in safe

        first, *frames = boards(article)
        chosen = [square] * (0 <= square < len(position.board))
        assert (squares(first, "chosen"), squares(first, "taken")) == (chosen, [])
        taken = [auction.square for auction in finding.witness.auctions] + [None]
        for at, (frame, placed) in enumerate(zip(frames, taken, strict=True)):
            assert squares(frame, "chosen") == chosen * (at == finding.witness.at)
            assert squares(frame, "taken") == [placed] * (placed is not None)
        assert article.count(">a give-away</span>") == len(finding.witness.giveaways)


@given(rule_sets(4, 5), st.integers(0, 99), st.sampled_from("XO"))
def test_the_marked_square_is_the_engines_and_a_red_bid_is_unsafe_there(rules, seed, seat):
    engine = ArbitraryEngine(rules, seed)
    report = audit_in_this_process(solved_game(rules), engine, seat=seat)
    with patch.object(pictures, "_around", lambda low, high, most: (low, high)):  # always enlarge
        check_pictures(report, PlainSearch(rules, seat, engine))


def test_a_bid_painted_on_another_square_is_seen(solved):
    def on_any_row(finding):
        rows = pictures.safe_bids(finding.safe, finding.mine).rows
        return pictures.Bids(
            [row._replace(unsafe_bid=finding.bid) for row in rows], 0, finding.mine
        )

    game = solved(rows=1, columns=4, pot=5)
    engine = ArbitraryEngine(game.rules, 0)
    report, search = (
        audit_in_this_process(game, engine, seat="X"),
        PlainSearch(game.rules, "X", engine),
    )
    check_pictures(report, search)
    with patch.object(pictures, "near_miss", on_any_row), pytest.raises(AssertionError):
        check_pictures(report, search)


def test_an_illegal_bid_is_named_and_marked_in_its_game(audit):
    report = audit_of(audit, "illegal")
    finding = next(one for one in report.findings if one.kind == "illegal")
    article = articles(report)[report.findings.index(finding)]
    assert f"The engine's bid, {finding.bid}, is illegal" in article
    assert (
        f'<p class="bad">{finding.seat} bids {finding.bid} for square {finding.square}.' in article
    )


@pytest.mark.parametrize("scope", ["all", "live"])
def test_each_stake_of_the_strip_has_the_engines_own_fate(audit, scope):
    report = audit_of(audit, "weak", scope=scope, **{"games": 4} if scope == "live" else {})
    game, (strip,) = library.solve(**S), pictures.strips_of(report)
    for seat, by_fate in strip.engine.items():
        fates = {stake: fate for fate, stakes in by_fate.items() for stake in stakes}
        assert sorted(fates) == list(range(17))
        for stake, fate in fates.items():
            purses = (stake, 16 - stake) if seat == "X" else (16 - stake, stake)
            assert (fate == "beaten") == (stake in report.engine.opening[seat])
            assert (fate == "hopeless") == (game.guarantee("......", seat, *purses) == "loss")
        assert ("unknown" if scope == "all" else "sound") not in by_fate
