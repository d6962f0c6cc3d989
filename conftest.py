"""Shared fixtures, and the Hypothesis profiles: `quick` by default, `full` and `deep`."""

import gc
import os
import shutil
import signal
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings
from support import SolversHere, solved_here

from bidcheck.checks import api
from bidcheck.checks.cli import main
from bidcheck.checks.cross import run
from bidcheck.checks.gate import audit as stages
from bidcheck.checks.judge import double_check
from bidcheck.solvers.rules import Rules

# As the command does. It saves every process that the tests start from spinning idle threads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.pop("GITHUB_STEP_SUMMARY", None)
# Or each of the hundreds of processes that the tests start would compile all that it imports.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# A shell's background job ignores interrupts, and so would every process that the tests start.
signal.signal(signal.SIGINT, signal.default_int_handler)

gc.set_threshold(50_000)  # each collection walks every game that the fixtures keep

_common = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
hypothesis_settings.register_profile("quick", max_examples=20, derandomize=True, **_common)
hypothesis_settings.register_profile("full", max_examples=60, derandomize=True, **_common)
hypothesis_settings.register_profile("deep", max_examples=2000, derandomize=False, **_common)
hypothesis_settings.load_profile("quick")

# An audit holds its judge to the definition on up to 32 boards, which is much of a small audit's
# time. The tests of that check run in processes of their own, and keep the whole sample.
double_check.MOST_BOARDS_SAMPLED = 2
_solved = cache(solved_here)


def _cross_check(rules):
    return _solved(rules).cross_check(), _solved(rules).game


@pytest.fixture(scope="session")
def cross_checked():
    return _cross_check


@pytest.fixture(scope="session")
def solved():
    """The solved game under some rules, once the cross-check has passed."""

    def game_for(**options):
        record, game = _cross_check(Rules(**options))
        assert record.passed, record.examples[:1]
        return game

    return game_for


@pytest.fixture(scope="session")
def solutions():
    """The three solvers' solutions under some rules, agreed or not."""
    return lambda **options: _solved(Rules(**options)).solutions()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty project as the working directory."""
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def solved_once(monkeypatch):
    """Each rule set is solved and cross-checked once in a worker, not once in every test."""
    for module in (stages, run):
        monkeypatch.setattr(module, "SolverProcesses", SolversHere)
    monkeypatch.setattr(run, "CrossChecker", lambda solving: _solved(solving.rules))


@pytest.fixture
def audit(folder, solved_once):
    def audit_with(engine=None, **options):
        return api.audit(api.Settings(engine=engine and str(engine), **{"jobs": 1} | options))

    return audit_with


@pytest.fixture
def shell(folder):
    """Runs a command as a user would, with this environment's programs first on the PATH."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    inherited = {name: value for name, value in os.environ.items() if "PYTEST" not in name}

    def run_command(*words, wait=True, **environment):
        options = {"env": inherited | {"PATH": path} | environment, "text": True}
        if not wait:  # on Windows with a console of its own, for `press_ctrl_c`
            options["creationflags"] = getattr(subprocess, "CREATE_NO_WINDOW", 0)
            return subprocess.Popen(
                words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options
            )
        return subprocess.run(words, capture_output=True, timeout=600, **options)

    return run_command


@pytest.fixture
def bidcheck(folder, solved_once, monkeypatch, capfd):
    """The command line, in this process."""

    def run_main(*words):
        monkeypatch.setattr(sys, "argv", ["bidcheck", *map(str, words)])
        with pytest.raises(SystemExit) as ended:
            main.main()
        return subprocess.CompletedProcess(words, ended.value.code, *capfd.readouterr())

    return run_main


@pytest.fixture
def bidcheck_process(shell):
    return lambda *words, **options: shell(sys.executable, "-Pm", "bidcheck", *words, **options)


@pytest.fixture(scope="session")
def need():
    """The path of a program. Without it a test is skipped, or fails under BIDCHECK_NO_SKIPS."""

    @cache
    def find(*names):
        found = next(filter(None, map(shutil.which, names)), None)
        if not found:
            stop = pytest.fail if os.environ.get("BIDCHECK_NO_SKIPS") else pytest.skip
            stop(f"{names[0]} is not on the PATH")
        return found

    return find
