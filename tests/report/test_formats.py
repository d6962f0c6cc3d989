import json
import os
import re
import subprocess
import sys
import unicodedata
from pathlib import Path
from xml.etree import ElementTree

import msgspec
import pytest
from markdown_it import MarkdownIt
from support import SHELF, SMALL, TINY, flags, flat, read_json, variant

from bidcheck.checks.model.record import Report
from bidcheck.checks.report import details, words
from bidcheck.checks.report.layout import fold

EVERY_FORMAT = {"json": "r.json", "html": "r.html", "markdown": "r.md", "junit": "r.xml"}
STRICT = SHELF / "strict_for_o.py"


def width(line):
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in line)


def test_an_engines_text_stays_text_in_every_format(bidcheck, hostile_engine):
    done = bidcheck("audit", hostile_engine, *flags(TINY | EVERY_FORMAT | {"jobs": 1}))
    assert (done.returncode, done.stderr) == (3, "")
    outputs = [done.stdout, *(Path(name).read_text("utf-8") for name in EVERY_FORMAT.values())]
    for text in outputs:
        assert "onerror=alert(1)" in text
        assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e\ufffe]", text)
    assert max(map(width, done.stdout.splitlines())) <= 80
    assert not re.search(r"^\s*::", done.stdout, re.MULTILINE)  # a command, to GitHub's runner

    assert "<script>alert(1)</script> ]]>" in "".join(
        ElementTree.parse("r.xml").getroot().itertext()
    )
    tags = set(re.findall(r"<(\w+)", MarkdownIt().render(Path("r.md").read_text("utf-8"))))
    assert tags == {"h2", "h3", "p", "strong", "ul", "li", "pre", "code"}
    assert Path("r.html").read_text("utf-8").count("<script>") == 1


def test_a_hostile_name_stays_text_in_the_verdict(audit):
    audit(variant("", top="NAME = '<b>x</b> *y* `z` [a](b)'"), markdown="r.md", **TINY)
    assert "&lt;b&gt;x&lt;/b&gt; *y* `z` [a](b) made no" in MarkdownIt().render(
        Path("r.md").read_text()
    )


def test_no_wrapped_line_is_a_command_to_github():
    assert fold("x" * 79 + " ::error::no") == ["x" * 79, "\\::error::no"]


def test_the_json_has_the_agreed_shape_and_opens_whole(audit):
    report = audit(STRICT, json="r.json", **SMALL)
    stored = read_json("r.json")
    assert msgspec.convert(stored, Report) == report
    assert (stored["schema"], stored["status"], stored["scope"]) == (1, "fail", "all")
    assert set(stored["rules"]) == {
        "pot",
        "ties",
        "payment",
        "min_bid",
        "full_board",
        "rows",
        "columns",
    }
    finding = stored["findings"][0]
    assert set(finding) >= {
        "id",
        "kind",
        "board",
        "seat",
        "mine",
        "theirs",
        "bid",
        "square",
        "guarantee",
        "secures",
    }
    assert set(finding["witness"]) >= {"board", "stake", "at", "result", "auctions"}
    assert set(finding["witness"]["auctions"][0]) == {"x_bid", "o_bid", "winner", "square"}


@pytest.mark.parametrize(
    ("body", "failed"),
    [
        ("", set()),
        ("if mine == 3: bid = -1", {("illegal", "failure"), ("verdict", "failure")}),
        ("raise SystemExit", {("verdict", "error")}),
    ],
)
def test_junit_fails_just_when_the_gate_does(audit, body, failed):
    audit(variant(body), junit="r.xml", **TINY)
    root = ElementTree.parse("r.xml").getroot()
    outcomes = {(case.get("name"), child.tag) for case in root.iter("testcase") for child in case}
    assert {outcome for outcome in outcomes if outcome[1] != "skipped"} == failed
    assert int(root.get("failures")) + int(root.get("errors")) == len(failed)


def test_junit_has_each_checks_time_and_the_json_does_not(audit):
    checks = audit(json="r.json", junit="r.xml", **TINY).cross_check.checks
    cases = ElementTree.parse("r.xml").findall(".//testcase[@classname='bidcheck.cross_check']")
    assert [case.get("time") for case in cases] == [f"{check.seconds:.3f}" for check in checks]
    assert len({check.seconds for check in checks}) > 2
    assert "seconds" not in read_json("r.json")["cross_check"]["checks"][0]


def test_a_report_on_standard_output_is_alone_there(bidcheck):
    done = bidcheck("audit", *flags(TINY), "--json", "-")
    assert json.loads(done.stdout)["status"] == "pass"
    assert "PASS" in done.stderr


def test_the_report_says_which_solvers_have_a_say_and_what_was_not_checked(audit):
    report = audit(SHELF / "reference.py", ties="unknown", **SMALL)
    assert [s.name for s in report.cross_check.solvers if s.decides_states] == ["integer", "brute"]
    assert all(check.cases == 0 for check in report.cross_check.checks if check.skipped)
    assert (
        "The 3 solvers agree. 2 of them decide all" in dict(details.all_of(report))["Cross-check"]
    )
    assert "a slip of one coin can be missed" in str(details.notes(report))


def test_only_all_is_100_percent():
    assert [words.percent(n, 10**7) for n in (0, 1, 10**7 - 1, 10**7)] == [
        "0%",
        "under 0.01%",
        "99.99%",
        "100%",
    ]


@pytest.mark.slow
@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_progress_and_colour_unless_it_is_declined(folder, no_color):
    termios = pytest.importorskip("termios")
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    command = [sys.executable, "-Pm", "bidcheck.checks", "audit", STRICT, *flags(SMALL)]
    environment = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=environment):
        output = b""
        while b"FAIL" not in output:
            output += os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)
    assert b"Asking" in output
    assert (b"\x1b[" in output) == (not no_color)


@pytest.mark.parametrize("command", ["", "audit", "explain", "match", "replay", "table", "init"])
def test_help_fits_80_columns(bidcheck, command):
    done = bidcheck(*command.split(), "--help")
    assert flat(done.stdout).startswith("Usage: bidcheck")
    assert max(map(len, done.stdout.splitlines())) <= 80
