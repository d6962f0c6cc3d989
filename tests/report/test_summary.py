"""What a newcomer reads first, in the terminal and on the page."""

import re
from itertools import product
from pathlib import Path

import click
import pytest
from kinds_of_page import KINDS_OF_PAGE, RAISES, audit_of
from markupsafe import Markup
from support import HALF, TINY, S, flat, slow, write

from bidcheck.checks.report import glossary, words
from bidcheck.checks.report.layout import labelled
from bidcheck.checks.report.terminal import summary
from bidcheck.solvers.rules import CHOICES, Rules

QUICK = ("weak", "live", "dies", "table", "many limits")


def lines_of(report):
    return [click.unstyle(line) for line in summary(report)]


def before_the_first_finding(report):
    lines = lines_of(report)
    return lines[: next(at for at, line in enumerate(lines) if line.startswith("1. "))]


def page_text(tag="main"):
    page = Path("r.html").read_text(encoding="utf-8")
    return Markup(
        re.search(f"<{tag}.*?</{tag}>", page, re.DOTALL)[0].replace("<", " <")
    ).striptags()


@pytest.mark.parametrize("kind", [k if k in QUICK else slow(k) for k in KINDS_OF_PAGE])
def test_the_three_answers_come_in_order_within_ten_lines(audit, kind):
    report = audit_of(audit, kind, html="r.html")
    head, whole = before_the_first_finding(report), flat(" ".join(lines_of(report)))
    assert len(head) <= 10
    labels = [line.split("  ")[0] for line in head if line[:1].strip()]
    assert labels in (
        [words.badge(report), "Strength", "Fix first"],
        [words.badge(report), "Fix first"] * (kind in ("dies", "table", "many limits")),
    )
    assert whole.replace(" ", "").endswith(report.verdict.replace(" ", ""))
    for text in (whole, page_text()):
        if first := re.search(r"\bstakes?\b", text):  # explained within the paragraph
            assert text.count(glossary.STAKE) == 1
            assert text.index(glossary.STAKE) - first.start() < 300


@pytest.mark.parametrize("compare", ["states", "strength"])
@pytest.mark.slow
def test_so_do_those_of_a_gate_that_fails(audit, compare):
    options = S | {"baseline": "b.json", "compare": compare}
    audit(write("bot.py", HALF), update_baseline=True, **options)
    report = audit(write("bot.py", RAISES), **options)
    head = before_the_first_finding(report)
    assert report.status == "fail" and len(head) <= 10
    assert ("The change that made it weaker" in head[-2]) == (compare == "strength")


def test_a_named_start_and_the_first_finding_fit_one_screen(audit):
    lines = lines_of(audit(write("bot.py", HALF), stake=8, strength=True, **S))
    assert [line[:9] for line in lines[:3] if line[0] != " "] == ["FAIL  bot", "Real game"]
    assert next(at for at, line in enumerate(lines) if "Safe (" in line) < 24


def test_the_rules_take_one_line():
    for ties, payment in product(CHOICES["ties"], CHOICES["payment"]):
        assert len(labelled([("Rules", words.rules_line(Rules(300, ties, payment)))])) == 1, ties


@pytest.mark.slow
def test_where_both_pay_the_limits_and_the_lost_games_come_first(audit):
    report = audit_of(audit, "both pay", html="r.html", board="3x3")
    for top in (flat(" ".join(before_the_first_finding(report))), page_text("header")):
        assert f"In {report.engine.at_stake:,} of the" in top and "only for being legal" in top
        assert "It loses at every stake to an opponent who knows its bids." in top
        assert "100%" not in top


def test_live_games_are_counted_by_their_ends(audit):
    report = audit_of(audit, "live", html="r.html")
    ends, faults = report.engine.game_results, sum(report.engine.counts.values())
    assert sum(ends.values()) == 60 and min(ends.values()) >= 0 and ends["loss"] > 0
    top = page_text("header")
    assert f"it won {ends['win']}, drew {ends['draw']} and lost {ends['loss']}" in top
    assert f"In {report.engine.games_below_guarantee} of them it got less" in top
    assert f"It made {faults} different mistakes, and one mistake can spoil many games" in top


@pytest.mark.parametrize(("stake", "seat", "end"), [(8, "X", "win"), (0, "X", "draw")])
def test_those_counts_are_the_engines_own(audit, stake, seat, end):
    engine = write("bot.py", "def play(b, s, m, t): return min(m, t + 1), b.index('.')")
    report = audit(engine, scope="live", games=5, stake=stake, seat=seat, **TINY)
    assert report.engine.game_results == {"win": 0, "draw": 0, "loss": 0} | {end: 5}


def test_a_table_is_told_of_its_cells_and_gets_no_hint_from_one_of_them(audit):
    report = audit_of(audit, "table", html="r.html")
    assert report.verdict.startswith("t.csv has 2 wrong cells.") and not report.engine.patterns
    assert 'line 3, x_wins_from of XOOOXXX..: "1" should be 6' in "".join(lines_of(report))
    page = page_text()
    assert "line 2, x_wins_from XOOOXXXX. 5 6 line 3, x_wins_from XOOOXXX.. 1 6" in page
    assert not re.search(r"\s(bids|games|engine)\b", page.partition("The three solvers")[0])


def test_a_price_is_that_of_a_line(audit):
    report = audit(write("t.csv", "board,x_price\nOXO,1/2\n"), full_board="richer", **TINY)
    reason = "X can make no line. A price is that of a line, whoever gets a full board."
    assert reason in flat(" ".join(lines_of(report)))


def test_a_crash_is_narrowed_down_to_one_question_that_can_be_replayed(audit, bidcheck):
    report = audit_of(audit, "dies", html="r.html")
    asked, page = report.fault.asked, page_text("article")
    assert (asked.board, asked.purses, asked.alone) == ("X.....", [(7, 9)], True)
    assert "has 7 coins and" in page and "last words" in page
    assert " ".join(report.fault.replay) in page
    assert bidcheck(*report.fault.replay[1:]).returncode == 3
    write("bot.py", HALF)
    assert bidcheck(*report.fault.replay[1:]).returncode in (0, 1)


def test_a_crash_that_needs_earlier_calls_has_no_replay(audit):
    body = "calls.append(1)\n    if len(calls) == 12: os._exit(1)\n    return"
    engine = "import os\ncalls = []\n" + HALF.replace("return", f"\n    {body}")
    fault = audit(write("bot.py", engine), **TINY).fault
    assert (fault.asked.pairs, fault.asked.alone, fault.replay) == (9, False, [])


def test_a_crash_after_one_earlier_call_is_not_blamed_on_the_pair_that_follows(audit):
    body = "if m == 3: armed.append(1)\n    if m == 5 and armed: os._exit(1)\n    return"
    engine = "import os\narmed = []\n" + HALF.replace("return", f"\n    {body}")
    fault = audit(write("bot.py", engine), **TINY).fault
    assert (fault.asked.alone, fault.replay) == (False, [])


def test_a_rare_error_comes_before_lost_games(audit):
    report = audit_of(audit, "raises", stake=8)
    assert re.match(r"bot.py has [\d,]+ errors raised, ", report.verdict)
    assert "Finding 1, because it forfeits the game." in "".join(before_the_first_finding(report))
    assert report.findings[0].kind == "error" and report.findings[-1].kind != "error"


@pytest.mark.parametrize(
    ("options", "due"),
    [
        ({"seat": "X"}, "It loses at every stake as X to an opponent"),
        ({"ties": "toss"}, "It can lose at every stake to an opponent"),
        ({"scope": "games", "stake": 8}, "its own games can reach as X and as O, from stake 8."),
    ],
)
@pytest.mark.slow
def test_a_claim_names_its_conditions(audit, options, due):
    engine = write("bot.py", "def play(b, s, m, t): return m, b.index('.')")
    assert due in flat(" ".join(lines_of(audit(engine, **S | options))))


@pytest.mark.slow
def test_advice_has_its_options_and_names_as_code(audit):
    audit_of(audit, "both pay", html="r.html")
    page = Path("r.html").read_text(encoding="utf-8")
    assert "<code>--update-baseline</code>" in page and "<code>bids</code> returns" in page


@pytest.mark.slow
def test_a_random_engines_faults_are_called_a_sample(audit):
    report = audit_of(audit, "random", scope="games")
    verdict = report.verdict
    assert "A sample has milder opponents than exact" in flat(" ".join(lines_of(report)))
    assert "It seems to be random or to keep state, so those faults are a sample." in verdict
    assert "all that its own games" not in verdict


def test_an_exit_has_its_line(audit):
    engine = write("bot.py", "import sys\ndef play(*state):\n    sys.exit(3)")
    fault = audit(engine, **TINY).fault
    assert "status 3" in fault.reason and 'File "bot.py", line 3, in play' in fault.stderr


def test_an_error_in_a_hook_has_its_board_and_purses(audit):
    engine = HALF + "STATEFUL = True\ndef on_auction(auction): 1 / 0\n"
    report = audit(write("bot.py", engine), html="r.html", **S)
    assert report.fault.asked.board.count(".") == 5
    assert re.search(r"X has \d+ coins? and O has.*ZeroDivisionError", page_text("article"))
