"""Outputs destroy nothing, and an engine is found where its settings say."""

import shutil
import sys
from pathlib import Path
from textwrap import dedent

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, SHELF, TINY, WEAK, flags, flat, not_on_windows, read_json, variant, write

pytestmark = pytest.mark.system

WORK = {
    "engine.py": WEAK,
    "Bot.kt": "fun main() {}",
    "bot": "#!/bin/sh",
    "game.html": "<script>play()</script>",
    "package.json": "{}",
    "weights.json": "[1]",
    "bidcheck.toml": "",
    "b.json": (ROOT / "tests" / "stored" / "baseline-1.json").read_text(),
}


@pytest.mark.parametrize(
    "words",
    [
        "audit --json engine.py",
        "audit engine --json engine.py",
        pytest.param("audit --junit link.xml", marks=not_on_windows),
        "audit --html game.html",
        "audit --markdown Bot.kt",
        "audit --json bot",
        "audit --json package.json",
        "audit --json bidcheck.toml",
        "audit engine.py --json b.json",
        "audit --cmd=./bot\tweights.json --json weights.json",
        "audit engine.py --baseline .bidcheck/report.json --update-baseline",
        "audit engine.py --baseline Bot.kt --update-baseline",
        "match engine.py fixed --json engine.py",
        "explain ... --stake 1 --json b.json",
        "table --csv engine.py",
    ],
)
def test_no_command_writes_over_someones_work(bidcheck, words):
    for name, text in WORK.items():
        write(name, text)
    if "link" in words:
        Path("link.xml").symlink_to("engine.py")
    assert bidcheck(*words.split(" "), *flags(TINY)).returncode == 2
    assert {name: Path(name).read_text() for name in WORK} == WORK


@pytest.mark.parametrize(
    "words",
    [
        *(f"audit --{form} out" for form in ("json", "html", "markdown", "junit")),
        "match perfect fixed --json out",
        "explain ... --stake 1 --json out",
        "table --csv out",
    ],
)
def test_a_command_replaces_its_own_output_and_keeps_its_mode(bidcheck, words):
    assert bidcheck(*words.split(), *flags(TINY)).returncode == 0
    Path("out").chmod(0o600)
    mode = Path("out").stat().st_mode
    assert bidcheck(*words.split(), *flags(TINY)).returncode == 0
    assert Path("out").stat().st_mode == mode


def test_the_kept_report_does_not_replace_a_baseline(audit):
    write(".bidcheck/report.json", WORK["b.json"])
    assert audit(write("weak.py", WEAK), **TINY).findings
    assert Path(".bidcheck/report.json").read_text() == WORK["b.json"]


def test_a_step_summary_is_appended_to(audit, monkeypatch, folder):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(folder / write("summary", "Earlier.\n")))
    for _ in range(2):
        audit(markdown="summary", **TINY)
    text = Path("summary").read_text()
    assert text.startswith("Earlier.") and text.count("## bidcheck: PASS") == 2


@pytest.mark.parametrize(
    "setting",
    ['engine = "bot"', 'engine = "bot.py"', pytest.param('cmd = "./bot"', marks=not_on_windows)],
)
def test_the_settings_own_engine_is_judged_from_any_folder(bidcheck, monkeypatch, setting):
    write("bidcheck.toml", f'{setting}\nboard = "1x3"\npot = 8')
    variant("bid = -1", "bot.py", top="open('bidcheck.toml')")
    host = ROOT / "checks" / "engines" / "hosts" / "python_host.py"
    Path(write("bot", f"#!/bin/sh\nexec {sys.executable} {host} file bot.py")).chmod(0o755)
    if "cmd" not in setting:
        Path("bot").unlink()
    Path("sub").mkdir()
    shutil.copy(SHELF / "reference.py", "sub/bot.py")
    monkeypatch.chdir("sub")
    assert bidcheck("audit", "--json=r.json").returncode == 1
    again = bidcheck("replay", "r.json", read_json("r.json")["findings"][0]["id"])
    assert "still wrong" in flat(again.stdout)


@pytest.mark.parametrize(
    "words",
    ["table --csv", "explain ... --json", "match perfect fixed --json", "audit e.py --json"],
)
@pytest.mark.parametrize("setting", ["engine", "baseline"])
def test_no_command_writes_over_what_the_settings_name(bidcheck, words, setting):
    write("bidcheck.toml", f'{setting} = "mine.csv"')
    write("e.py", WEAK)
    write("mine.csv", mine := "board,token,x_price\n...,,7/8\n")
    done = bidcheck(*words.split(), "mine.csv", *flags(TINY))
    assert (done.returncode, "nothing is written over it" in flat(done.stderr)) == (2, True)
    assert Path("mine.csv").read_text() == mine


@pytest.mark.parametrize(
    ("words", "name", "text"),
    [
        ("audit --markdown", "README.md", "# My bot"),
        ("audit --markdown", "notes.md", "## bidcheck: PASS\n\nAnd what I made of it."),
        ("audit --json", "prices.json", '[{"board": "...", "x_price": 0.875}]'),
        ("audit --json", "task.json", '{"schema": 1, "status": "draft"}'),
        ("audit --html", "index.html", "<!doctype html><title>My notes - bidcheck</title>"),
        ("audit --junit", "tests.xml", "<testsuites/>"),
        ("table --csv", "edited.csv", "board,token,x_price\n...,,1"),
        ("explain ... --json", "notes.txt", "mine"),
        ("match perfect fixed --json", "notes.txt", "mine"),
    ],
)
def test_any_other_file_is_kept_as_a_backup_and_the_run_says_where(bidcheck, words, name, text):
    write(f"{name}.bak", "an earlier backup")
    done = bidcheck(*words.split(), write(name, text), *flags(TINY))
    assert (done.returncode, f"kept in {name}.bak2" in flat(done.stdout + done.stderr)) == (0, True)
    assert bidcheck(*words.split(), name, *flags(TINY)).returncode == 0  # its own needs none
    kept = {path.name: path.read_text() for path in Path().glob("*.bak*")}
    assert kept == {f"{name}.bak": "an earlier backup", f"{name}.bak2": text}


@pytest.mark.parametrize("form", ["markdown", "html"])
@pytest.mark.parametrize("line", [1, -1])
def test_a_report_that_was_edited_is_kept_too(bidcheck, form, line):
    words = ("audit", f"--{form}=r.txt", *flags(TINY))
    bidcheck(*words)
    lines = Path("r.txt").read_text("utf-8").lstrip().split("\n")
    write("r.txt", edited := "\n".join([*lines[:line], "My notes", *lines[line:]]))
    assert "kept in r.txt.bak" in bidcheck(*words).stderr
    assert [path.read_text("utf-8") for path in Path().glob("*.bak*")] == [dedent(edited)]


@given(st.text(min_size=1), st.sampled_from(["r.md", "r.json", "r.html", "r", "r.py", "r.csv"]))
def test_whatever_a_file_holds_it_is_not_lost(bidcheck, text, name):
    for path in Path().glob("r*"):
        path.unlink()
    Path(name).write_bytes(data := f"{text}!".encode())
    bidcheck("audit", "--markdown", name, *flags(TINY))
    assert data in [path.read_bytes() for path in Path().glob("r*")]


def test_a_backup_does_not_take_the_name_of_another_report(audit):
    report = audit(markdown=write("w.md", "mine"), html="w.md.bak", **TINY)
    assert (report.backups, Path("w.md.bak2").read_text()) == ({"w.md": "w.md.bak2"}, "mine")


@not_on_windows
def test_two_reports_cannot_share_standard_output(bidcheck):
    done = bidcheck("audit", "--json=/dev/stdout", "--markdown=-", *flags(TINY))
    assert (done.returncode, "cannot both be" in done.stderr) == (2, True)


def test_the_kept_report_does_not_replace_one_that_was_asked_for(audit):
    Path(".bidcheck").mkdir()
    audit(write("weak.py", WEAK), html=".bidcheck/report.json", **TINY)
    assert Path(".bidcheck/report.json").read_text().startswith("<!doctype html>")


@pytest.mark.parametrize(
    ("words", "settings"),
    [
        ("audit --junit j.xml --sead 3", ""),
        ("audit --sead 3 --junit=j.xml", ""),
        ("audit --junti j.xml", ""),
        ("audit --ju=j.xml", ""),
        ("adit --junit j.xml", ""),
        ("audit --junit j.xml --seed", ""),
        ("audit --junit", 'junit = "j.xml"'),
        ("audit --sead 3", 'junit = "j.xml"'),
        ("audit", 'junit = "j.xml"\nsead = 3'),
        ("audit", 'junit = "j.xml"\nseed ='),
    ],
)
def test_a_call_that_cannot_be_parsed_leaves_no_green_report(bidcheck, words, settings):
    assert bidcheck("audit", "--junit=j.xml", *flags(TINY)).returncode == 0
    write("bidcheck.toml", settings)
    assert bidcheck(*words.split()).returncode == 2
    assert "ended before it had a verdict" in Path("j.xml").read_text()


@pytest.mark.parametrize(
    "words", ["audit --help", "replay --oops", "repaly r.json", "tabel", "oops"]
)
def test_a_call_that_is_no_audit_withdraws_nothing(bidcheck, words):
    write("bidcheck.toml", 'json = "r.json"')
    bidcheck("audit", *flags(TINY))
    bidcheck(*words.split())
    assert read_json("r.json")["status"] == "pass"
