from pathlib import Path

import forked
import pytest
from support import (
    ROW,
    SHELF,
    SMALL,
    TINY,
    WEAK,
    flags,
    flat,
    read_json,
    slow,
    variant,
    wait_until,
    write,
)

from bidcheck.checks.pytest_gate.shards import shard_names
from bidcheck.checks.settings.parsing import parse

STRICT = SHELF / "strict_for_o.py"


@pytest.fixture
def gate(folder):
    def run_pytest(engine, *words, **options):
        given = flags(SMALL | {"engine": engine, "json": "r.json"} | options, "--bidcheck-")
        return forked.run("pytest", *given, *words)

    return run_pytest


def test_it_costs_other_runs_nothing(shell):
    source = """
        import sys

        def test_own():
            assert not {"numpy", "sympy", "msgspec", "click", "jinja2"} & set(sys.modules)
    """
    done = shell(
        "pytest", "-p", "no:hypothesispytest", "-p", "no:html", write("test_own.py", source)
    )
    assert "1 passed" in done.stdout


@pytest.mark.parametrize(
    ("options", "workers", "shards"),
    [({}, 2, 128), ({}, 64, 256), (TINY, 1, 4), (TINY, 2, 8), ({"limit": 50_000}, 1, 10)],
)
def test_the_number_of_shards_follows_the_work(options, workers, shards):
    assert len(shard_names(parse({"engine": "bot.py"} | options), workers)) == shards


@pytest.mark.system
@pytest.mark.slow
def test_shards_merge_into_the_report_of_the_command(gate, audit):
    write("test_own.py", "def test_own(): assert 1 + 1 == 2")
    done = gate(STRICT, "-v", "-n", "2")
    audit(STRICT, json="command.json", **SMALL)
    assert done.returncode == 1
    assert "PASSED test_own.py::test_own" in done.stdout
    assert read_json("r.json") | {"seconds": 0} == read_json("command.json") | {"seconds": 0}


@pytest.mark.slow
def test_the_same_baseline_and_settings_serve_both(audit):
    audit(STRICT, baseline="b.json", update_baseline=True, **ROW)
    assert read_json("b.json")["findings"]
    settings = f'engine = "{STRICT.as_posix()}"\nbaseline = "b.json"\nboard = "1x4"\npot = 16'
    write("pyproject.toml", f"[tool.bidcheck]\n{settings}")
    assert forked.run("pytest", "--bidcheck").returncode == 0
    assert forked.run("pytest", f"--bidcheck-engine={SHELF / 'no_defence.py'}").returncode == 1


@pytest.mark.slow
def test_a_baseline_can_be_made_from_whole_games(gate):
    done = gate(
        SHELF / "no_defence.py", "--bidcheck-update-baseline", baseline="b.json", scope="games"
    )
    assert done.returncode == 0
    assert read_json("b.json")["findings"]


@pytest.mark.slow
def test_a_killed_worker_leaves_an_incomplete_report(gate, folder):
    body = "if board == 'X.....' and seat == 'X': os.kill(os.getppid(), 9)"
    done = gate(variant(body, top="import os"), "-n", "2", "--junitxml=pytest.xml")
    assert (done.returncode, read_json("r.json")["status"]) == (3, "incomplete")
    assert "such as engine[" in read_json("r.json")["fault"]["reason"]
    assert "did not finish" in (folder / "pytest.xml").read_text()


def test_deselected_shards_are_no_pass(gate):
    done = gate(SHELF / "reference.py", "-k", "not 7/")
    assert (done.returncode, read_json("r.json")["status"]) == (3, "incomplete")


@pytest.mark.system
def test_an_engine_that_dies_is_reported_with_its_request(gate):
    done = gate(variant("if board == 'X.....': raise SystemExit(5)"))
    assert done.returncode == 3
    assert "X....." in read_json("r.json")["fault"]["request"]


def test_an_engine_that_recovers_is_judged_in_full_but_does_not_pass(gate):
    once = "if not os.path.exists('died') and open('died', 'w'): os.abort()"
    assert gate(variant(once, top="import os"), **TINY).returncode == 3
    engine = read_json("r.json")["engine"]
    assert (engine["restarts"], engine["share_judged"]) == (1, 1)


def test_an_engine_that_cannot_be_loaded_stops_the_run(gate):
    done = gate("absent.py", "-n", "2")
    assert done.returncode == 2
    assert "cannot find the engine" in done.stderr


def last_words(done):
    return flat(done.stdout.partition("= bidcheck =")[2] + done.stderr)


@pytest.mark.parametrize("config", ["pt/pytest.ini", slow("unrelated.txt")])
def test_settings_are_found_from_the_rootdir_or_the_tests(folder, config):
    write(config, "")
    write("pt/weak.py", WEAK)
    write("pt/bidcheck.toml", 'engine = "weak.py"\nboard = "1x3"\npot = 8')
    done = forked.run("pytest", "pt", "--bidcheck")
    assert done.returncode == 1
    assert "FAIL weak.py has" in last_words(done)


@pytest.mark.slow
def test_settings_are_found_from_each_path_to_test(folder):
    write("pytest.ini", "[pytest]\ntestpaths = pt own")
    write("own/test_own.py", "def test_own(): pass")
    write("pt/weak.py", WEAK)
    write("pt/bidcheck.toml", 'engine = "weak.py"\nboard = "1x3"\npot = 8')
    for paths in ([], ["own", "pt"], ["own", "pt", "-n1"]):
        assert "FAIL weak.py has" in last_words(forked.run("pytest", *paths, "--bidcheck"))
    write("own/bidcheck.toml", 'board = "1x3"')
    done = forked.run("pytest", "--bidcheck")
    assert (done.returncode, "several settings" in done.stderr) == (2, True)
    write("bidcheck.toml", 'board = "1x3"')
    done = forked.run("pytest", "pt", "--bidcheck")
    assert "pt/bidcheck.toml are not read" in done.stdout + done.stderr


def test_a_path_that_moves_the_rootdir_is_refused(folder, monkeypatch):
    write("outside/summary.md", "")
    write("project/pytest.ini", "[pytest]\npython_files = check_*.py")
    write("project/check_own.py", "def test_own(): assert False")
    monkeypatch.chdir("project")
    path, tiny = folder / "outside" / "summary.md", flags(TINY, "--bidcheck-")
    done = forked.run("pytest", *tiny, "--bidcheck-markdown", path)
    assert done.returncode == 2
    assert f"--bidcheck-markdown={path}" in "".join(done.stderr.split())
    assert forked.run("pytest", *tiny, f"--bidcheck-markdown={path}").returncode == 1


@pytest.mark.parametrize("workers", ["0", slow("1")])
def test_paths_stay_as_at_the_start_and_pythonpath_counts(gate, folder, workers):
    write("pytest.ini", "[pytest]\npythonpath = src")
    write("src/own_package.py", "")
    write("test_own.py", "import os\ndef test_own(): os.mkdir('away'); os.chdir('away')")
    engine = variant("bid = 0", top="import own_package")
    done = gate(engine, "--bidcheck-update-baseline", "-n", workers, baseline="b.json", **TINY)
    assert (done.returncode, list((folder / "away").iterdir())) == (0, [])
    assert read_json("b.json")["findings"] and read_json("r.json")["status"] == "pass"


@pytest.mark.slow
def test_last_failed_runs_the_whole_audit_if_it_failed_and_else_none_of_it(gate):
    write("test_own.py", "import os\ndef test_own(): assert not os.path.exists('broken')")
    engine = variant("if board == 'X..': bid = -1")
    assert gate(engine, **TINY).returncode == 1
    variant("")
    done = gate(engine, "--lf", "-v", **TINY)
    assert (done.returncode, read_json("r.json")["status"]) == (0, "pass")
    assert "test_own PASSED" not in done.stdout

    write("broken", "")
    assert gate(engine, **TINY).returncode == 1
    Path("broken").unlink()
    done = gate(engine, "--lf", **TINY)
    assert (done.returncode, read_json("r.json")["status"]) == (0, "incomplete")
    assert "The audit did not run" in done.stdout


@pytest.mark.slow
def test_last_failed_keeps_the_tests_of_a_file_that_could_not_be_collected(gate):
    write("test_own.py", "1 / 0")
    gate(variant("bid = -1"), "--continue-on-collection-errors", **TINY)
    write("test_own.py", "def test_own(): assert False")
    done = gate(variant(""), "--lf", **TINY)
    assert (done.returncode, read_json("r.json")["status"]) == (1, "pass")
    assert "FAILED test_own.py::test_own" in done.stdout


@pytest.mark.slow
def test_stopping_at_the_first_failure(gate):
    assert gate(variant("bid = -1"), "-x", **TINY).returncode == 1
    assert read_json("r.json")["status"] == "fail"
    write("test_own.py", "def test_own(): assert False")
    assert gate(variant(""), "-x", **TINY).returncode == 1
    assert read_json("r.json")["status"] == "incomplete"


def test_a_plan_runs_nothing(gate, folder):
    assert gate(variant("bid = -1"), "--setup-plan").returncode == 0
    assert not (folder / "r.json").exists()


@pytest.mark.slow
def test_an_engine_that_declares_other_rules_in_a_worker_is_refused(gate):
    top = "import os; RULES = {'ties': 'x'} if 'PYTEST_XDIST_WORKER' in os.environ else {}"
    done = gate(variant("", top=top), "-n", "1", ties="o", **TINY)
    assert done.returncode == 2
    assert "was written for other rules. Pass --ties x" in flat(done.stdout)


@pytest.mark.slow
def test_pytest_timeout_is_named_as_the_cause(gate):
    engine = variant("if board == 'X..': time.sleep(600)", top="import time")
    done = gate(engine, "--timeout=4", "-k", "engine", **TINY)
    reason = read_json("r.json")["fault"]["reason"]
    assert done.returncode == 3
    assert "Timeout" in reason and "signal" not in reason


@pytest.mark.slow
def test_sigterm_leaves_a_report_and_nothing_else(shell, folder):
    engine = variant("if board == 'X..': open('asked', 'w'); time.sleep(600)", top="import time")
    options = flags(TINY | {"engine": engine, "json": "r.json"}, "--bidcheck-")
    (folder / "tmp").mkdir()
    running = shell("pytest", *options, wait=False, TMPDIR=str(folder / "tmp"))
    wait_until(Path("asked").exists)
    running.terminate()
    running.communicate(timeout=60)
    assert (running.returncode, list((folder / "tmp").iterdir())) == (3, [])
    assert read_json("r.json")["fault"]["reason"] == "The run was interrupted."
