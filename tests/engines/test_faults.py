"""Nothing that an engine does gives a false pass, a hang, a traceback or a stray process."""

import shlex
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from support import (
    TINY,
    flags,
    flat,
    found,
    not_on_windows,
    press_ctrl_c,
    read_json,
    slow,
    variant,
    wait_until,
)

from bidcheck.checks.engines import engine as engine_module
from bidcheck.checks.engines import process
from bidcheck.checks.engines.pool import Pool

pytestmark = pytest.mark.system


def bare(habit):
    return shlex.join([sys.executable, str(Path(__file__).with_name("bare_engine.py")), habit])


def started():
    return [path.stem for path in Path().glob("*.pid")]


def all_have_ended():
    def is_running(pid):
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(int(pid))
            # Windows soon gives the number of an ended process to another.
            is_the_same = process.create_time() < Path(f"{pid}.pid").stat().st_mtime + 1
            return is_the_same and process.status() != psutil.STATUS_ZOMBIE

    return not any(map(is_running, started()))


@pytest.fixture(autouse=True)
def no_stray_process(folder):
    yield
    wait_until(all_have_ended)


@pytest.mark.parametrize(
    ("habit", "reason"),
    [
        ("exit", "exited with status 7"),
        slow("hang", "no reply within 1 s"),
        slow("endless_chatter", "no reply within 1 s"),
        ("endless_line", "a line of over 16 MB"),
        ("wrong_id", "replied with id"),
        ("wrong_count", 'gave 8 "bids" for 9 purses'),
        ("no_squares", 'no list of "squares"'),
        ("broken_json", "is not JSON"),
    ],
)
def test_a_fault_leaves_an_incomplete_report(audit, monkeypatch, habit, reason):
    if "within" in reason:
        monkeypatch.setattr(process, "GRACE_SECONDS", 0.1)
    report = audit(cmd=bare(habit), timeout=1 if "within" in reason else 60, json="r.json", **TINY)
    assert (report.exit_code, read_json("r.json")["status"]) == (3, "incomplete")
    assert reason in report.fault.reason
    assert '"op": "play", "board": "X.."' in report.fault.request
    assert report.fault.stderr.endswith("last words")
    assert report.engine.restarts == 2
    assert 0 < report.engine.share_judged < 1
    assert found(report) == ({"illegal": 1} if habit in ("exit", "hang") else {})


def test_a_wrong_protocol_version(bidcheck):
    done = bidcheck("audit", "--cmd", bare("wrong_version"), *flags(TINY))
    assert (done.returncode, done.stderr) == (3, "")
    assert "it speaks protocol 2" in flat(done.stdout)


@pytest.mark.slow
def test_an_engine_that_forgets_to_flush_is_told_so(audit, monkeypatch):
    monkeypatch.setattr(engine_module, "SECONDS_TO_START", 0)
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    report = audit(cmd=bare("no_flush"), timeout=2, **TINY)
    assert report.exit_code == 3
    assert "Flush standard output" in report.fault.reason


@pytest.mark.parametrize("habit", ["plain", "chatty", "windows"])
def test_these_are_no_faults(audit, habit):
    report = audit(cmd=bare(habit), **TINY)
    assert (report.status, report.engine.restarts, report.engine.name) == ("pass", 0, "bare")


@pytest.mark.slow
def test_a_start_may_take_15_seconds_whatever_the_timeout(audit):
    assert engine_module.SECONDS_TO_START > 15
    assert audit(cmd=bare("slow_start"), timeout=2, **TINY).status == "pass"


def test_an_engine_that_recovers_is_judged_in_full_but_does_not_pass(audit):
    report = audit(cmd=bare("exit_once"), **TINY)
    assert (report.status, report.engine.restarts, report.engine.share_judged) == (
        "incomplete",
        1,
        1,
    )


def test_an_error_reply_is_asked_again_one_purse_at_a_time(audit):
    report = audit(cmd=bare("batch_error"), **TINY)
    assert found(report) == {"error": 2}
    assert {(f.mine, f.error) for f in report.findings} == {(5, "cannot do [5]")}


def test_nan_on_the_wire_is_an_illegal_bid(audit):
    assert found(audit(cmd=bare("nan"), **TINY)) == {"illegal": 6 * 2 * 9}


@pytest.mark.parametrize("ending", ["sys.exit(0)", "os._exit(0)", "os.kill(os.getpid(), 9)"])
def test_a_python_engine_that_ends_its_process(audit, ending):
    engine = variant(f"if board == '...': {ending}", top="import os, sys")
    assert audit(engine, jobs=2, **TINY).exit_code == 3


def test_an_engine_that_dies_while_a_witness_is_played_out_does_not_pass(audit):
    body = "bid = 0\nif board != '......' and 2 < mine < 12: os._exit(1)"
    report = audit(variant(body, top="import os"), board="2x3", pot=64, scope="boundary")
    assert report.exit_code == 3


def signalled(number):
    def again_and_again(running):
        for _ in range(20):  # `timeout` signals the process, and then its group
            running.send_signal(number)
            time.sleep(0.002)

    return pytest.param(again_and_again, marks=not_on_windows, id=number.name)


@pytest.mark.parametrize("end", [press_ctrl_c, signalled(signal.SIGINT), signalled(signal.SIGTERM)])
def test_an_interrupt_leaves_an_incomplete_report_and_the_baseline_alone(
    bidcheck_process, folder, end
):
    options = flags(TINY | {"jobs": 1, "json": "r.json", "baseline": "b.json"})
    running = bidcheck_process(
        "audit", "--cmd", bare("hang"), *options, "--update-baseline", wait=False
    )
    wait_until(lambda: len(started()) == 2)
    end(running)
    _, errors = running.communicate(timeout=60)
    report = read_json("r.json")
    assert (running.returncode, errors, report["status"]) == (3, "", "incomplete")
    assert report["engine"]["counts"]["illegal"] == 1
    assert not (folder / "b.json").exists()


def test_even_sigkill_leaves_no_engine_behind(bidcheck_process, folder):
    options = flags(TINY | {"jobs": 1})
    with bidcheck_process(
        "audit", "--cmd", bare("hang"), *options, wait=False, TMPDIR=str(folder)
    ) as running:
        wait_until(lambda: len(started()) == 2)
        assert not all_have_ended()
        running.kill()
    wait_until(all_have_ended)


def test_an_engine_that_dies_after_its_last_answer_does_not_pass(audit, monkeypatch):
    def close_once_it_has_died(pool):
        wait_until(all_have_ended)
        close(pool)

    close = Pool.close
    monkeypatch.setattr(Pool, "close", close_once_it_has_died)
    body = """
        if (board, seat, mine) == ("...", "O", 8):
            open(f"{os.getpid()}.pid", "w")
            threading.Timer(0.3, os.abort).start()
    """
    report = audit(variant(body, top="import os, threading"), **TINY)
    assert (report.exit_code, report.engine.share_judged) == (3, 1)
