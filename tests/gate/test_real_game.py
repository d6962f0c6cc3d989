"""All 11,381,418 decisions: the examples, and the `>` engine by each road."""

import pytest
from support import EXAMPLES, found, read_json, write


def assert_is_the_strict_engine(report):
    assert report["status"] == "fail"
    assert report["cross_check"]["states"] == 9_620_289
    assert report["engine"]["decisions"] == 11_381_418
    assert {kind: n for kind, n in report["engine"]["counts"].items() if n} == {"win_lost": 3_784}
    assert report["engine"]["opening"] == {"X": [], "O": [246]}
    first = report["findings"][0]
    assert (first["id"], first["bid"]) == ("O-____O____-184-328", 68)
    assert (first["witness"]["board"], first["witness"]["stake"]) == (".........", 246)


def test_the_strict_engine_in_python(bidcheck_process):
    assert bidcheck_process("audit", EXAMPLES / "off_by_one.py", "--json=r.json").returncode == 1
    assert_is_the_strict_engine(read_json("r.json"))


def test_the_strict_engine_in_javascript(audit, need):
    need("node")
    source = (EXAMPLES / "engine.js").read_text().replace("mine >= cost", "mine > cost")
    audit(write("engine.js", source), json="r.json", jobs=2)
    assert_is_the_strict_engine(read_json("r.json"))


def test_the_strict_engine_under_pytest_in_another_project(shell):
    engine = f"--bidcheck-engine={EXAMPLES / 'off_by_one.py'}"
    done = shell("pytest", "-n", "auto", engine, "--bidcheck-json=r.json")
    assert done.returncode == 1
    assert "FAILED bidcheck::engine[O-4-marks]" in done.stdout
    assert_is_the_strict_engine(read_json("r.json"))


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
