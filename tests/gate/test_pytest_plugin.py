import pytest
from support import SHELF, SMALL, flags, read_json, variant, write

STRICT = SHELF / "strict_for_o.py"


@pytest.fixture
def gate(shell):
    def run_pytest(engine, *words, **options):
        given = flags(SMALL | {"engine": engine, "json": "r.json"} | options, "--bidcheck-")
        return shell("pytest", *given, *words)

    return run_pytest


def test_it_costs_other_runs_nothing(shell):
    source = """
        import sys

        def test_own():
            assert not {"numpy", "sympy", "msgspec", "click", "jinja2"} & set(sys.modules)
    """
    done = shell("pytest", "-p", "no:hypothesispytest", write("test_own.py", source))
    assert "1 passed" in done.stdout


def test_shards_merge_into_the_report_of_the_command(gate, audit):
    write("test_own.py", "def test_own(): assert 1 + 1 == 2")
    done = gate(STRICT, "-v", "-n", "2")
    audit(STRICT, json="command.json", **SMALL)
    assert done.returncode == 1
    assert "PASSED test_own.py::test_own" in done.stdout
    assert read_json("r.json") | {"seconds": 0} == read_json("command.json") | {"seconds": 0}


def test_the_same_baseline_and_settings_serve_both(shell, audit):
    audit(STRICT, baseline="b.json", update_baseline=True, **SMALL)
    write(
        "pyproject.toml",
        f'[tool.bidcheck]\nengine = "{STRICT}"\nbaseline = "b.json"\nboard = "2x3"\npot = 64',
    )
    assert shell("pytest", "--bidcheck").returncode == 0
    assert shell("pytest", f"--bidcheck-engine={SHELF / 'no_defence.py'}").returncode == 1


def test_a_baseline_can_be_made_from_whole_games(gate):
    done = gate(
        SHELF / "no_defence.py", "--bidcheck-update-baseline", baseline="b.json", scope="games"
    )
    assert done.returncode == 0
    assert read_json("b.json")["findings"]


def test_a_killed_worker_leaves_an_incomplete_report(gate, folder):
    body = "if board == 'X.....' and seat == 'X': os.kill(os.getppid(), 9)"
    done = gate(variant(body, top="import os"), "-n", "2", "--junitxml=pytest.xml")
    assert (done.returncode, read_json("r.json")["status"]) == (3, "incomplete")
    assert "engine[1-marks]" in read_json("r.json")["fault"]["reason"]
    assert "did not finish" in (folder / "pytest.xml").read_text()


def test_deselected_shards_are_no_pass(gate):
    done = gate(SHELF / "reference.py", "-k", "not 3-marks")
    assert (done.returncode, read_json("r.json")["status"]) == (3, "incomplete")


def test_an_engine_that_dies_is_reported_with_its_request(gate):
    done = gate(variant("if board == 'X.....': raise SystemExit(5)"))
    assert done.returncode == 3
    assert "X....." in read_json("r.json")["fault"]["request"]


def test_an_engine_that_cannot_be_loaded_stops_the_run(gate):
    done = gate("absent.py", "-n", "2")
    assert done.returncode == 2
    assert "cannot find the engine" in done.stderr
