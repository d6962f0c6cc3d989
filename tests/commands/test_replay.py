import html
import re
import shlex
import shutil
from pathlib import Path

import pytest
from support import SMALL, TINY, flags, flat, not_on_windows, variant, write

from bidcheck.checks.report.layout import command_line


def pasted(done):
    return re.search(r"bidcheck replay(.*\\\n)*.*", done.stdout)[0]


@not_on_windows
@pytest.mark.slow
def test_the_printed_command_works_as_pasted_and_sees_a_fix(bidcheck, shell):
    name = "a b'c $(touch hacked); " + "x" * 30 + ".py"
    command = pasted(bidcheck("audit", variant("if mine == 5: bid = 9", name), *flags(TINY)))
    again = shell("sh", "-c", command)
    assert again.returncode == 1
    assert f"{name} is still wrong (illegal)" in flat(again.stdout)
    assert "forfeits" in again.stdout
    variant("", name)
    assert shell("sh", "-c", command).returncode == 0
    assert not Path("hacked").exists()


@pytest.mark.slow
@not_on_windows
def test_a_path_that_does_not_print_is_quoted_too(audit, shell):
    finding = audit(variant("bid = -1", "-\x1b[31m\n.py"), **TINY).findings[0]
    assert shell("bash", "-c", command_line(finding.replay)).returncode == 1


def test_the_command_on_a_page_asks_its_own_engine_whatever_came_since(
    bidcheck, folder, monkeypatch
):
    for name in ("a", "b"):
        bidcheck(
            "audit", folder / variant("bid = 0", f"{name}.py"), *flags(TINY), f"--html={name}.html"
        )
    variant("", "b.py")
    command = html.unescape(re.search(r'"command">(.*?)<', Path("a.html").read_text())[1])
    shutil.copytree(folder, "elsewhere", ignore=shutil.ignore_patterns(".*", "*.html", "elsewhere"))
    Path("a.py").unlink()
    monkeypatch.chdir("elsewhere")
    write("bidcheck.toml", 'engine = "b.py"\nties = "x"')
    done = bidcheck(*shlex.split(command)[1:])
    assert done.returncode == 1
    assert "a.py is still wrong" in done.stdout and "A game from" in done.stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {"seed": 3, "repeat": 2},
        {"scope": "boundary"},
        {"ties": "advantage", "payment": "poorman", "pot": 9},
    ],
    ids=str,
)
def test_every_command_meets_its_fault_again_even_a_random_one(audit, bidcheck, options):
    top = "import random; price = lambda *_: 2; outcome = lambda *_: 'win'"
    report = audit(variant("if random.random() < 0.2: bid = 0", top=top), **TINY | options)
    assert {bidcheck(*finding.replay[1:]).returncode for finding in report.findings} == {1}


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 2])
def test_every_command_meets_a_fault_that_a_cache_has_kept(audit, bidcheck, jobs):
    by_board = "bid, square = seen.setdefault((board, seat), (bid, square))"
    report = audit(variant(by_board, top="seen = {}"), jobs=jobs, **SMALL)
    assert report.engine.repeatable
    assert {bidcheck(*finding.replay[1:]).returncode for finding in report.findings} == {1}


def test_a_decision_that_depends_on_the_tie_rule_is_not_called_right(bidcheck):
    words = ("replay", "O-OO_-4-4", "--engine", variant("bid = 4"), *flags(TINY), "--ties=unknown")
    assert "is not judged" in flat(bidcheck(*words).stdout)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("O-OO_-4-4", "with --engine or --cmd"),
        ("O-OO_-4-5 --engine=engine.py", "no question under these rules"),
        ("O-OOO-4-4 --engine=engine.py", "no question under these rules"),
        ("r.json --engine=engine.py", "not a finding's id"),
        ("O-OO_-4-4 --engine=engine.py --request=0:7-99", "does not hold its state"),
    ],
)
def test_a_wrong_call(bidcheck, words, message):
    variant("")
    done = bidcheck("replay", *words.split(), *flags(TINY))
    assert (done.returncode, message in flat(done.stderr)) == (2, True)


def test_without_json_a_report_is_kept_and_a_random_fault_is_met_again(audit, bidcheck):
    report = audit(variant("if random.random() < 0.01: bid = -1", top="import random"), **SMALL)
    done = bidcheck("replay", ".bidcheck/report.json", report.findings[0].id)
    assert done.returncode == 1
    assert "engine.py is still wrong (illegal), with the same answer" in flat(done.stdout)


@pytest.mark.parametrize(
    ("change", "words", "message"),
    [
        (lambda text: text[:-50], [], "truncated"),
        (lambda text: text.replace('"schema": 1', '"schema": 9'), [], "format version 9"),
        (lambda text: text.replace('"id": "', '"id": "other'), [], "has no finding"),
        (lambda text: text.replace('"at": 0', '"at": 5'), [], "is damaged"),
        (lambda text: text, ["--pot=9"], "other rules: --pot 8"),
    ],
)
def test_a_bad_report_is_refused_and_left_as_it_is(audit, bidcheck, change, words, message):
    report = audit(variant("bid = -1"), json="r.json", **TINY)
    text = change(Path("r.json").read_text())
    Path("r.json").write_text(text)
    done = bidcheck("replay", "r.json", report.findings[0].id, *words)
    assert (done.returncode, Path("r.json").read_text()) == (2, text)
    assert message in flat(done.stderr)
