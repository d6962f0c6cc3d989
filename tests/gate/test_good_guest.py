"""Under pytest, the audit's tests are ordinary ones, and the user's own are left as they are."""

import re
import shutil
from pathlib import Path

import forked
import pytest
from support import ROOT, TINY, WEAK, doc_blocks, flags, read_json, slow, variant, write


@pytest.fixture
def gate(folder):
    def run_pytest(engine, *words):
        given = flags(TINY | {"engine": engine, "json": "r.json"}, "--bidcheck-")
        return forked.run("pytest", *given, *words)

    return run_pytest


WATCHES = """
    import os, pytest

    def note(*words):
        print(*words, file=open(os.environ.get("PYTEST_XDIST_WORKER", "main") + ".log", "a"))

    def pytest_runtest_setup(item):
        item.fixturenames, item.funcargs, item.function.__doc__, item.module.__name__, item.cls
        note(item.nodeid, "hook")

    def pytest_runtest_logstart(nodeid): note(nodeid, "start")
    def pytest_runtest_logreport(report): note(report.nodeid, report.when, report.outcome)
    def pytest_runtest_logfinish(nodeid): note(nodeid, "finish")

    @pytest.fixture(autouse=True)
    def only_for_the_users_tests(): 1 / 0
"""


@pytest.mark.parametrize("workers", ["0", slow("2")])
def test_hooks_see_every_item_and_the_verdict_as_ordinary_tests(gate, workers):
    write("conftest.py", WATCHES)
    done = gate(write("weak.py", WEAK), "-n", workers, "-W", "error::pytest.PytestWarning")
    assert (done.returncode, read_json("r.json")["status"]) == (1, "fail")
    assert re.search(r"= 1 failed, \d+ passed in", done.stdout)
    assert re.findall("bidcheck::verdict (.*)", Path("main.log").read_text()) == [
        *("start", "hook", "setup passed", "call failed", "teardown passed", "finish")
    ]


def test_pytest_html_counts_a_failing_verdict(gate):
    assert gate(write("weak.py", WEAK), "--html", "page.html").returncode == 1
    assert ">1 Failed" in Path("page.html").read_text()


@pytest.mark.parametrize(
    ("source", "code"),
    [
        ("import absent", 2),
        slow("import pytest\ndef test_own(): pytest.exit('enough', 7)", 7),
        slow("import pytest\ndef test_own(): pytest.exit('enough', 0)", 3),
        slow("def test_own(): assert False", 1),
    ],
    ids=["import", "exit", "exit with 0", "failure"],
)
def test_the_users_own_failure_keeps_pytests_exit_code(gate, source, code):
    write("test_own.py", source)
    assert gate(variant("")).returncode == code


def test_the_users_tests_keep_their_signals(gate):
    source = """
        import os, signal, time

        def test_own():
            assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
            if not (child := os.fork()):
                time.sleep(60)
            time.sleep(0.1)
            os.kill(child, signal.SIGTERM)
            assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -15
    """
    write("test_own.py", source)
    assert gate(variant("")).returncode == 0


@pytest.mark.parametrize(
    ("option", "default"), [("--forked", True), slow("--splits", 2), slow("--testmon", True)]
)
def test_a_plugin_that_would_split_the_audit_is_refused_in_one_line(gate, option, default):
    write(
        "conftest.py",
        f"def pytest_addoption(parser): parser.addoption({option!r}, default={default})",
    )
    done = gate(variant(""))
    assert (done.returncode, done.stderr.count("\n"), option in done.stderr) == (2, 1, True)


@pytest.mark.slow
def test_if_each_worker_runs_every_shard_the_answers_of_all_count(gate):
    body = "if os.environ.get('PYTEST_XDIST_WORKER') == 'gw0': bid = -1\nelse: time.sleep(0.002)"
    done = gate(variant(body, top="import os, time"), "-n2", "--dist=each")
    assert (done.returncode, read_json("r.json")["engine"]["counts"]["illegal"]) == (1, 342)


@pytest.mark.parametrize(
    ("words", "conftest"),
    [(["--bidcheck-sead=3"], ""), slow(["--bidcheck-seed=x"], ""), slow([], "1 / 0")],
    ids=["misspelt", "refused", "conftest"],
)
def test_a_run_that_never_starts_leaves_no_green_report(gate, words, conftest):
    assert gate(variant(""), "--junitxml=j.xml").returncode == 0
    write("conftest.py", conftest)
    assert gate("engine.py", "--junitxml=j.xml", *words).returncode in (2, 4)
    assert read_json("r.json")["status"] == "incomplete"
    assert 'errors="1"' in Path("j.xml").read_text()


@pytest.mark.slow
def test_a_report_cannot_share_a_file_with_pytests_own(gate):
    assert gate(variant(""), "--junitxml=r.json").returncode == 2


def test_xml_that_has_no_verdict_of_ours_is_left_alone(gate):
    write("j.xml", text := '<testcase classname="court" name="verdict"/>')
    assert gate("absent.py", "--junitxml=j.xml").returncode == 2
    assert Path("j.xml").read_text() == text


def test_a_bare_pytest_does_not_collect_the_clone_of_the_recipe(folder):
    (clone,) = re.findall(r"pip install \./(\S+)", dict(doc_blocks("tutorial.md"))["yaml"])
    shutil.copytree(ROOT / "tests" / "project", Path(clone, "tests"))
    shutil.copy(ROOT / "conftest.py", clone)
    write("test_own.py", "def test_own(): pass")
    assert "= 1 passed in" in forked.run("pytest").stdout
