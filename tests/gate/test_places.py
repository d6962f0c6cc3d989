"""Outputs destroy nothing, and an engine is found where its settings say."""

import shutil
import sys
from pathlib import Path

import pytest
from support import ROOT, SHELF, TINY, WEAK, flags, flat, read_json, variant, write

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
        "audit --junit link.xml",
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
    assert bidcheck(*words.split(), *flags(TINY)).returncode == 0
    assert Path("out").stat().st_mode & 0o777 == 0o600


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


@pytest.mark.parametrize("setting", ['engine = "bot"', 'engine = "bot.py"', 'cmd = "./bot"'])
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
