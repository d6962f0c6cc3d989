"""PASS means what it says, in every format."""

import re
import sys
from contextlib import nullcontext
from pathlib import Path
from threading import current_thread, main_thread
from xml.etree import ElementTree

import forked
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markupsafe import Markup
from support import (
    SHELF,
    TINY,
    WEAK,
    S,
    flags,
    flat,
    found,
    good_but,
    not_on_windows,
    read_json,
    slow,
    variant,
    write,
)

from bidcheck import BidcheckError, __version__
from bidcheck.checks.cross.run import CrossChecker
from bidcheck.checks.judge.log import Log
from bidcheck.checks.report.words import STATUS
from bidcheck.checks.settings.parsing import parse
from bidcheck.checks.sources.sweep import Sweep

EVERY_FORMAT = {"json": "r.json", "html": "r.html", "markdown": "r.md", "junit": "r.xml"}
CODES = {"pass": 0, "fail": 1, "refused": 2, "incomplete": 3}


def the_one_verdict(done):
    """The status, once the exit code, the summary and all four reports are seen to agree."""
    report = read_json("r.json")
    status, badge, sentence = report["status"], STATUS[report["status"]], report["verdict"]
    assert (done.returncode, report["version"]) == (CODES[status], __version__)
    assert f"{badge} {sentence}" in flat(done.stdout)
    page = Path("r.html").read_text()
    assert f'<span class="badge">{badge}</span>' in page
    assert sentence in Markup(page.partition("<h1>")[2].replace("<", " <")).striptags()
    assert Path("r.md").read_text().startswith(f"## bidcheck: {badge}\n")
    root = ElementTree.parse("r.xml").getroot()
    assert (root.get("failures") == root.get("errors") == "0") == (status == "pass")
    assert all(float(case.get("time")) >= 0 for case in root.iter("testcase"))
    return status


ONCE = "not os.path.exists('done') and open('done', 'w')"
SLIPS = {
    "bid = -1": "fail",
    "bid = 1 / 0": "fail",
    "square = 9; bid = mine": "fail",
    "os.abort()": "incomplete",
    f"{ONCE} and os.abort()": "incomplete",
    f"{ONCE} and os._exit(0)": "incomplete",
    f"{ONCE} and time.sleep(600)": "incomplete",
}
slips = st.tuples(
    st.sampled_from(sorted(SLIPS)),
    st.sampled_from(["...", "X..", ".O.", "XO.", "O.O"]),
    st.sampled_from("XO"),
    st.integers(5, 8),
)


@pytest.mark.slow
@settings(max_examples=max(settings().max_examples // 5, 12))
@given(st.lists(slips, min_size=1, max_size=2), st.integers(1, 3), st.booleans())
def test_an_engine_with_any_fault_gets_one_verdict_and_no_pass(
    bidcheck, chosen, jobs, under_pytest
):
    Path("done").unlink(missing_ok=True)
    body = "\n".join(f"if (board, seat, mine) == {tuple(where)}: {slip}" for slip, *where in chosen)
    options = TINY | EVERY_FORMAT | {"timeout": 2}
    engine = variant(body, top="import os, time")
    if under_pytest:
        done = forked.run(
            "pytest", f"-n{jobs - 1}", *flags(options | {"engine": engine}, "--bidcheck-")
        )
    else:
        done = bidcheck("audit", engine, f"--jobs={jobs}", *flags(options))
    assert the_one_verdict(done) in {SLIPS[slip] for slip, *_ in chosen}


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    "slip",
    ["if next(calls) % 5001 == 0: os.abort()", slow("if next(calls) == 3000: time.sleep(600)")],
)
def test_a_crash_is_never_a_pass_and_updates_no_baseline(audit, folder, slip, jobs):
    engine = variant(slip, top="import itertools, os, time; calls = itertools.count(1)")
    report = audit(engine, jobs=jobs, timeout=1.5, baseline="b.json", update_baseline=True, **S)
    assert (report.exit_code, (folder / "b.json").exists()) == (3, False)
    assert report.engine.restarts <= 2


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 2, 3])
def test_a_cache_that_forgets_the_seat_fails_at_any_number_of_jobs(audit, jobs):
    body = """
        if board[0] == "X" and board.count(".") == 1:
            return seen.setdefault((board, mine), good[board, seat, mine, theirs, token])
    """
    report = audit(good_but(body, top="seen = {}"), jobs=jobs, **S)
    assert report.status == "fail"
    assert not report.engine.repeatable


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_engine_that_dies_only_in_the_second_asking_is_judged_in_full(audit, jobs):
    body = "if board == '......' and not warm: os.abort()\nwarm.append(1)"
    report = audit(variant(body, top="import os; warm = []"), jobs=jobs, **S)
    assert (report.exit_code, report.engine.share_judged) == (3, 1)


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 2])
def test_an_answer_that_is_right_only_once_the_empty_board_was_asked_is_seen(audit, jobs):
    body = "warm.add(board)\nif '......' not in warm and board.count('.') == 1: bid = -1"
    report = audit(variant(body, top="warm = set()"), jobs=jobs, **S)
    assert report.engine.counts["illegal"] > 1000  # far more than the second asking has
    assert not report.engine.repeatable


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_answer_that_is_right_only_after_earlier_calls_is_seen(audit, jobs):
    body = "warm.add(board.count('.'))\nif board == '......' and len(warm) == 1: bid = -1"
    assert set(found(audit(variant(body, top="warm = set()"), jobs=jobs, **S))) == {"illegal"}


@pytest.mark.parametrize(
    "options", [{"engine": "t.csv"}, {"scope": "live", "games": 50}, {}], ids=str
)
def test_an_interrupt_while_answers_are_graded_leaves_an_incomplete_report(
    audit, monkeypatch, options
):
    def interrupted_once(*arguments):
        monkeypatch.setattr(Log, "add_page", add_page)
        raise KeyboardInterrupt

    add_page = Log.add_page
    monkeypatch.setattr(Log, "add_page", interrupted_once)
    write("t.csv", "board,x_price\n...,0")
    with pytest.raises(KeyboardInterrupt):
        audit(**TINY | {"engine": write("engine.py", WEAK), "json": "r.json"} | options)
    assert read_json("r.json")["fault"]["reason"] == "The run was interrupted."


def test_an_interrupt_while_the_solvers_are_compared_gives_no_verdict(audit, monkeypatch):
    def interrupted(solved):
        if current_thread() is main_thread():
            raise KeyboardInterrupt
        return cross_check(solved)

    engine, cross_check = good_but(""), CrossChecker.cross_check
    monkeypatch.setattr(CrossChecker, "cross_check", interrupted)
    with pytest.raises(KeyboardInterrupt):
        audit(engine, json="r.json", baseline="b.json", update_baseline=True, **S)
    report = read_json("r.json")
    assert (report["status"], report["engine"]) == ("incomplete", None)
    assert report["fault"]["reason"] == "The run was interrupted."
    assert not Path("b.json").exists()


@pytest.mark.parametrize("disagreements", [0, 1])
def test_a_crash_in_the_judge_is_hidden_only_by_solvers_that_disagree(
    audit, monkeypatch, cross_checked, disagreements
):
    engine = good_but("")
    monkeypatch.setattr(cross_checked(parse(S).rules)[0], "disagreements", disagreements)
    monkeypatch.setattr(Log, "add_page", lambda *_: 1 / 0)
    with nullcontext() if disagreements else pytest.raises(ZeroDivisionError):
        assert audit(engine, **S).status == "solvers_disagree"


def test_an_interrupt_is_raised_even_if_the_solvers_disagree(audit, monkeypatch, cross_checked):
    def interrupted(*_):
        raise KeyboardInterrupt

    engine = good_but("")
    monkeypatch.setattr(cross_checked(parse(S).rules)[0], "disagreements", 1)
    monkeypatch.setattr(Sweep, "_ask", interrupted)
    with pytest.raises(KeyboardInterrupt):
        audit(engine, json="r.json", **S)
    assert read_json("r.json")["status"] == "solvers_disagree"


def test_only_a_whole_audit_says_no_mistake(audit):
    assert "No engine was judged" in audit(**S).verdict
    assert audit(good_but(""), **S).verdict.startswith("engine.py made no mistake in")
    for part in ({"seat": "X"}, {"scope": "boundary"}, {"scope": "games"}, {"ties": "unknown"}):
        verdict = audit(good_but(""), **S | part).verdict
        assert "no mistake" not in verdict
        assert re.search(r"engine\.py .* of [\d,]+ decisions \([\d.]+%\)", verdict)


def test_unknown_ties_give_the_share_and_point_to_a_rule(audit):
    engine = good_but("", ties="x")
    verdict = audit(engine, ties="unknown", seat="X", scope="games", stake=8, **S).verdict
    assert re.search(r"Of those asked, [\d.]+% depend on the tie rule.*toss and rebid", verdict)


def test_a_claim_that_was_not_checked_is_said(audit):
    report = audit(write("weak.py", WEAK), fail_on=("wrong_price",), **S)
    assert "No price claim was checked" in report.verdict
    options = TINY | {"baseline": "b.json"}
    audit(SHELF / "no_second_condition.py", update_baseline=True, **options)
    with pytest.raises(BidcheckError, match="covers `outcome`"):
        audit(SHELF / "reference.py", **options)
    audit(SHELF / "reference.py", update_baseline=True, **options)
    assert "No outcome claim was checked" in audit(SHELF / "reference.py", **options).verdict


def test_a_refused_baseline_is_no_pass_anywhere(bidcheck):
    words = ("audit", *flags(S | EVERY_FORMAT), "--baseline=b.json")
    assert the_one_verdict(bidcheck(*words, good_but(""), "--update-baseline")) == "pass"
    body = """
        if mine == 0 and seat == "X": return 0, random.SystemRandom().randrange(1000)
    """
    assert the_one_verdict(bidcheck(*words, good_but(body, top="import random"))) == "refused"


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [("engine.py", "def play(:", []), ("bidcheck.toml", "pot =", []), ("x", "", ["--pot=-1"])],
)
def test_a_run_that_ends_early_leaves_no_green_report(bidcheck, name, text, words):
    command = ("audit", variant(""), *flags(TINY | EVERY_FORMAT))
    assert the_one_verdict(bidcheck(*command)) == "pass"
    write(name, text)
    assert bidcheck(*command, *words).returncode == 2
    assert read_json("r.json")["status"] == "incomplete"
    assert ElementTree.parse("r.xml").getroot().get("errors") == "1"
    assert all("PASS" not in Path(report).read_text() for report in EVERY_FORMAT.values())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("script", "code", "cause"),
    [
        ('set -o pipefail; "$@" | true', 0, ""),
        ('set -o pipefail; "$@" --json - 2>&1 | true', 0, ""),
        ('"$@" >&-', 0, ""),
        ('"$@" <&- >&- 2>&-', 0, ""),
        ('ulimit -f 2; "$@" --html r.html', 2, "File too large"),
        ('ulimit -n 40; "$@" --jobs 12', 2, "Lower --jobs"),
        ('ulimit -n 40; "$@" --jobs 4', 0, ""),
    ],
)
@not_on_windows
def test_a_harsh_shell(shell, script, code, cause):
    command = (sys.executable, "-m", "bidcheck", "audit", variant(""), *flags(TINY))
    done = shell("bash", "-c", script, "bash", *command)
    assert done.returncode == code
    assert cause in done.stderr and "Traceback" not in done.stderr


def test_a_caller_may_change_the_fault_of_its_report(audit):
    report = audit(write("engine.py", "import os\ndef play(*state): os._exit(1)"), **TINY)
    report.fault.stderr = "removed"
    assert (report.status, report.fault.stderr) == ("incomplete", "removed")
