"""All 11,381,418 decisions: the examples, and known broken engines by each road."""

import shutil

import pytest
from support import EXAMPLES, console_steps, doc_blocks, flat, found, javascript_variant, read_json

from bidcheck.checks.report import finding_words

STRICT = ("mine >= cost", "mine > cost")


def assert_is_the_strict_engine(report):
    assert report["cross_check"]["states"] == 9_620_289
    assert report["engine"]["decisions"] == 11_381_418
    assert {kind: n for kind, n in report["engine"]["counts"].items() if n} == {"win_lost": 3_784}
    assert report["engine"]["opening"] == {"X": [], "O": [246]}
    first = report["findings"][0]
    assert (first["id"], first["bid"]) == ("O-____O____-184-328", 68)
    assert (first["witness"]["board"], first["witness"]["stake"]) == (".........", 246)


@pytest.mark.slow
@pytest.mark.system
def test_the_strict_engine_in_python_as_the_docs_show_it(bidcheck_process):
    shutil.copytree(EXAMPLES, "examples")
    ((command, shown),) = console_steps(dict(doc_blocks("trust.md"))["console"])
    done = bidcheck_process(*command.split()[1:])
    assert done.returncode == 1
    assert shown.fullmatch(flat(done.stdout)), done.stdout
    assert_is_the_strict_engine(read_json(".bidcheck/report.json"))


@pytest.mark.slow
def test_the_strict_engine_in_javascript_and_its_baseline(audit, need):
    need("node")
    gate = {"baseline": "b.json", "jobs": 2}
    audit(javascript_variant(STRICT), json="r.json", update_baseline=True, **gate)
    assert_is_the_strict_engine(read_json("r.json"))

    # The highest safe bids are no finding, but they lead the engine to its known ones.
    lavish = ("return [bid, helps]", "return [bid + mine - cost, helps]")
    report = audit(javascript_variant(STRICT, lavish), seat="O", **gate)
    assert (report.status, report.baseline.new, report.baseline.worse) == ("fail", 0, 0)
    assert len(report.baseline.new_opening["O"]) > 200
    (proof,) = finding_words.shown(report)
    assert proof.witness.stake in report.baseline.new_opening["O"]


@pytest.mark.slow
def test_always_attacking_throws_away_430265_draws(audit, need):
    need("node")
    attack = ("[Math.min(threat.bid, mine), threat.hurts]", "[Math.min(bid, mine), helps]")
    report = audit(javascript_variant(attack), jobs=2)
    band = list(range(247, 267))
    assert found(report) == {"draw_lost": 430_265}
    assert report.engine.opening == {"X": band, "O": band}


@pytest.mark.slow
def test_the_strict_engine_under_pytest_in_another_project(shell):
    engine = f"--bidcheck-engine={EXAMPLES / 'off_by_one.py'}"
    done = shell("pytest", "-n", "auto", engine, "--bidcheck-json=r.json")
    assert done.returncode == 1
    assert "FAILED bidcheck::verdict" in done.stdout
    assert_is_the_strict_engine(read_json("r.json"))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["engine.py", "engine.js", "engine.c"])
def test_the_example_engines_pass(audit, shell, need, name):
    if name == "engine.c":
        assert (
            shell(need("cc"), "-O2", "-Wall", "-Werror", "-o", "bot", EXAMPLES / name).returncode
            == 0
        )
        report = audit(cmd="./bot")
    else:
        if name == "engine.js":
            need("node")
        report = audit(EXAMPLES / name, jobs=2)
    assert (report.exit_code, report.engine.decisions, found(report)) == (0, 11_381_418, {})
