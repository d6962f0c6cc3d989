"""What users stored with a release opens whole in every later one."""

import shutil

import msgspec
import pytest
from support import ROOT, read_json, slow

from bidcheck.checks.certificate.write import CHECKER
from bidcheck.checks.model import files
from bidcheck.checks.model.record import SCHEMA, Report

VERSION_3 = {
    "baseline-3.json": "engine.py --limit=100 --seed=3",
    "baseline-3-games.json": "engine.py --scope=games --stake=7",
    "baseline-3-forfeits.json": "engine.py",
    "baseline-3-more-counts.json": "engine.py --compare=counts --scope=live --games=60",
    "baseline-3-strength.json": "engine.py --compare=strength",
    "baseline-3-sampled.json": "random_engine.py --compare=strength --games=50 --seed=2",
    "baseline-3-dice.json": "dice_engine.py --compare=strength",
    "baseline-3-values.json": "values.csv",
    "baseline-3-columns.json": "table.csv",
    "baseline-3-table.json": "table.csv",
}


@pytest.fixture(autouse=True)
def stored(folder):
    shutil.copytree(ROOT / "tests" / "stored", folder, dirs_exist_ok=True)


def holds(new, old):
    if isinstance(old, dict):
        return all(name in new and holds(new[name], value) for name, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.system
def test_a_version_1_report(bidcheck):
    report = files.read_json(files.File.at("report-1.json"), "report", Report, SCHEMA)
    assert holds(msgspec.to_builtins(report), read_json("report-1.json"))
    assert {bidcheck("replay", "report-1.json", f.id).returncode for f in report.findings} == {1}


def test_version_1_settings_and_baseline(bidcheck):
    shutil.copy("settings-1.toml", "bidcheck.toml")
    assert bidcheck("audit", "--json=r.json").returncode == 0
    now, then = read_json("r.json")["baseline"], read_json("report-1.json")["baseline"]
    assert (now["known"], now["fixed"]) == (then["new"], 0)


@pytest.mark.system
def test_a_version_2_baseline(bidcheck):
    words = ("audit", "engine.py", "--board=1x3", "--pot=8", "--scope=games", "--stake=7")
    before = read_json("baseline-2.json")
    assert bidcheck(*words, "--baseline=baseline-2.json", "--fail-on-fixed").returncode == 0
    assert bidcheck(*words, "--baseline=baseline-2.json", "--update-baseline").returncode == 0
    assert holds(read_json("baseline-2.json"), before | {"schema": 3})


def test_a_version_2_baseline_of_counts(bidcheck):
    words = ("audit", "engine.py", "--board=1x3", "--pot=8", "--compare=counts", "--json=r.json")
    assert bidcheck(*words, "--baseline=baseline-2-counts.json").returncode == 0
    assert {(c["before"] == c["now"]) for c in read_json("r.json")["baseline"]["changes"]} == {True}


def test_a_version_2_baseline_of_a_table(bidcheck):
    words = ("audit", "table.csv", "--board=1x3", "--pot=8", "--fail-on-fixed")
    assert bidcheck(*words[:-1]).returncode == 1
    assert bidcheck(*words, "--baseline=baseline-2-table.json").returncode == 0


@pytest.mark.parametrize("name", [n if n == "baseline-3.json" else slow(n) for n in VERSION_3])
def test_a_version_3_baseline(bidcheck, name):
    words = ("audit", *VERSION_3[name].split(), "--board=1x3", "--pot=8", f"--baseline={name}")
    before = read_json(name)
    assert bidcheck(*words, "--fail-on-fixed").returncode == 0
    assert bidcheck(*words, "--update-baseline").returncode == 0
    assert holds(read_json(name), before)


@pytest.mark.slow
def test_live_counts_as_version_2_made_them_are_compared_in_its_way_until_an_update(bidcheck):
    words = ("audit", "engine.py", "--board=1x3", "--pot=8", "--compare=counts", "--json=r.json")
    words += ("--scope=live", "--games=40", "--baseline=baseline-3-counts.json")
    for says in ("chance of a false alarm is not known", "less than twice in 1,000"):
        assert bidcheck(*words, "--fail-on-fixed").returncode == 0
        result = read_json("r.json")["baseline"]
        assert {change["before"] - change["now"] for change in result["changes"]} == {0}
        assert says in result["summary"][0]
        assert bidcheck(*words, "--update-baseline").returncode == 0


def test_a_version_1_certificate(shell):
    assert shell("python", CHECKER, "certificate-1.json").returncode == 0
