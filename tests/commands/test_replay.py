import re
from pathlib import Path

import pytest
from support import SMALL, TINY, flags, flat, variant

from bidcheck.checks.report.finding_words import replay_command


def test_the_printed_command_works_as_pasted_and_sees_a_fix(bidcheck, shell):
    path = "a b'c $(touch hacked); " + "x" * 30
    done = bidcheck("audit", variant("if mine == 5: bid = 9"), *flags(TINY), "--json", path)
    pasted = re.search(r"bidcheck replay(.*\\\n)*.*", done.stdout)[0]
    again = shell("sh", "-c", pasted)
    assert again.returncode == 1
    assert "still wrong (illegal), with the same answer" in flat(again.stdout)
    assert "forfeits" in again.stdout
    variant("")
    assert shell("sh", "-c", pasted).returncode == 0
    assert not Path("hacked").exists()


def test_a_path_that_does_not_print_is_quoted_too(audit, shell):
    path = "-\x1b[31m\n.json"
    finding = audit(variant("bid = -1"), json=path, **TINY).findings[0]
    assert shell("bash", "-c", replay_command(finding, path)).returncode == 1


def test_without_json_a_report_is_kept_and_a_random_fault_is_met_again(audit, bidcheck):
    report = audit(variant("if random.random() < 0.01: bid = -1", top="import random"), **SMALL)
    done = bidcheck("replay", ".bidcheck/report.json", report.findings[0].id)
    assert done.returncode == 1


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
