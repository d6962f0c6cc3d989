"""The solvers' own processes."""

import gc
import sys
import sysconfig
import weakref
from _thread import interrupt_main
from concurrent.futures import ThreadPoolExecutor, wait
from fractions import Fraction
from pathlib import Path
from threading import Event, Timer

import forked
import pytest
from support import (
    ROOT,
    SHELF,
    SMALL,
    TINY,
    WEAK,
    SolversHere,
    flags,
    flat,
    not_on_windows,
    read_json,
    slow,
    write,
)

import bidcheck
from bidcheck.checks.cross.run import CrossChecker
from bidcheck.checks.gate import audit as stages
from bidcheck.checks.model.terms import WIN, Position
from bidcheck.checks.truth.processes import SolverProcesses
from bidcheck.solvers.rules import Rules


@pytest.mark.slow
@pytest.mark.system
def test_each_solution_comes_from_its_process_whatever_python_prints(folder, monkeypatch):
    write("site/sitecustomize.py", "print('{}' * 10**6, flush=True)")
    monkeypatch.setenv("PYTHONPATH", str(folder / "site"))
    monkeypatch.setattr(SolverProcesses, "_solve_here", None)
    with SolverProcesses(Rules(pot=8, rows=1, columns=3)) as solving:
        assert CrossChecker(solving).cross_check().passed


@pytest.fixture
def may_finish(monkeypatch):
    """The integer and exact solvers of an audit wait for this."""
    event, finish = Event(), SolversHere.finish
    monkeypatch.setattr(SolversHere, "finish", lambda solving: event.wait() and finish(solving))
    monkeypatch.setattr(stages, "SolverProcesses", SolversHere)
    yield event
    event.set()


def test_the_game_is_known_before_the_other_solvers_finish_but_is_not_yet_passed(may_finish):
    solved = CrossChecker(SolversHere(Rules(pot=8, rows=1, columns=3)))
    assert solved.game.guarantee(Position("XX.", 8, 0, None), "X") == WIN
    with ThreadPoolExecutor() as threads:
        record = threads.submit(solved.cross_check)
        price = threads.submit(solved.game.price, "X", 0)
        assert not wait([record, price], timeout=0.05).done
        may_finish.set()
    assert (record.result().passed, price.result()) == (True, Fraction(7, 8))


@pytest.mark.parametrize(
    "engine",
    ["import time\ndef play(*state): time.sleep(9999)", WEAK + "def price(*board): return 1"],
    ids=["hangs", "claims prices"],
)
@pytest.mark.system
def test_an_interrupt_does_not_wait_for_a_solver_and_reports_no_grades(
    folder, monkeypatch, may_finish, engine
):
    def interrupted_soon(solved, on_failure):
        check_meanwhile(solved, on_failure)
        timer.start()

    check_meanwhile, timer = (
        CrossChecker.check_meanwhile,
        Timer(0.2, interrupt_main),
    )
    monkeypatch.setattr(stages, "SECONDS_FOR_SOLVERS", 0)
    monkeypatch.setattr(CrossChecker, "check_meanwhile", interrupted_soon)
    with pytest.raises(KeyboardInterrupt):
        bidcheck.audit(write("engine.py", engine), json="r.json", **TINY)
    report = read_json("r.json")
    assert (report["status"], report["engine"], report["findings"]) == ("incomplete", None, [])


def test_a_finished_audit_lets_go_of_the_solved_game(folder, monkeypatch, may_finish):
    games, solve = [], stages.solve

    def noting_the_game(job):
        games.append(weakref.ref((solved := solve(job)).game))
        return solved

    monkeypatch.setattr(stages, "solve", noting_the_game)
    may_finish.set()
    assert bidcheck.audit(write("engine.py", WEAK), **TINY).status == "fail"
    gc.collect()
    assert [game() for game in games] == [None]


@pytest.mark.parametrize(
    ("solver", "module", "line", "engine"),
    [
        ("exact", "solve.py", "deepest_first = layers(rules)[::-1]", SHELF / "rounded_price.py"),
        slow("integer", "solve.py", "solution = Solution(game.boards, pot, quotes", "t.csv"),
        ("brute", "selfplay.py", "fouls = np.zeros(tree.size", SHELF / "reference.py"),
        slow("brute", "solve.py", "solved: _Solved = {}", SHELF / "reference.py"),
    ],
)
def test_a_solver_that_raises_is_named_and_nothing_is_judged(folder, solver, module, line, engine):
    write("t.csv", "board,x_price\n......,1")
    planted = (f"solvers/{solver}/{module}", line, f"1 / 0; {line}")
    done = forked.run("bidcheck", "audit", engine, *flags(SMALL), "--json=r.json", planted=planted)
    report = read_json("r.json")
    assert (done.returncode, done.stderr, report["engine"], report["fault"]) == (4, "", None, None)
    (crash,) = report["cross_check"]["examples"]
    assert crash["answers"] == {solver: "ZeroDivisionError: division by zero"}


@pytest.mark.slow
@pytest.mark.system
def test_python_may_print_while_it_starts(bidcheck_process, folder):
    write("site/sitecustomize.py", "print('{}', flush=True); print('hello', end='', flush=True)")
    engine = write("engine.py", WEAK)
    done = bidcheck_process("audit", engine, *flags(TINY), PYTHONPATH=str(folder / "site"))
    assert (done.returncode, done.stderr) == (1, "")


SOLVES = "import bidcheck; print(bidcheck.solve(board='1x3', pot=8).price('...', 'X'))"


@not_on_windows
def test_it_solves_when_it_is_found_only_through_sys_path(shell, folder):
    (folder / "own").mkdir()
    (folder / "own" / "bidcheck").symlink_to(ROOT / "front")
    shell(sys.executable, "-m", "venv", "--without-pip", "bare")
    paths = [str(folder / "own"), sysconfig.get_path("purelib")]
    done = shell("bare/bin/python", "-c", f"import sys; sys.path += {paths}; {SOLVES}")
    assert (done.stdout, done.stderr) == ("7/8\n", "")


@pytest.mark.parametrize("python", [None, "/absent", "/bin/true", "/bin/false"])
def test_it_solves_where_no_python_can_be_started(monkeypatch, python):
    monkeypatch.setattr(sys, "executable", python)
    assert bidcheck.solve(**TINY).price("...", "X") == Fraction(7, 8)


def test_a_solver_that_cannot_run_is_not_called_a_disagreement(folder):
    planted = ("solvers/exact/solve.py", "deepest_first = layers", "import absent; _ = layers")
    for words in (["audit", "--html=r.html", "--markdown=r.md"], ["table"]):
        done = forked.run("bidcheck", *words, *flags(TINY), planted=planted)
        said = flat(done.stdout + done.stderr)
        assert (done.returncode, "exact solver could not run: ModuleNot" in said) == (4, True)
        assert "disagree" not in (said + Path("r.md").read_text()).lower()
    assert "solvers disagree" not in Path("r.html").read_text().lower()
