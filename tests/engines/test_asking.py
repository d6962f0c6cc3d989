"""What reaches an engine, and in what order, however the requests are packed and shared out."""

import sys
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from threading import Event

import pytest
from support import wait_until, write

from bidcheck.checks.engines import process
from bidcheck.checks.engines.command import Command, command_of
from bidcheck.checks.engines.engine import Engine
from bidcheck.checks.engines.failures import Failures
from bidcheck.checks.engines.pool import Pool
from bidcheck.checks.engines.process import WIDE_PIPE, Ended, Process, Silence
from bidcheck.checks.engines.protocol import Request
from bidcheck.checks.model.errors import EngineFailure, InternalError
from bidcheck.checks.settings.model import Settings
from bidcheck.solvers.rules import Rules

pytestmark = pytest.mark.system

ECHOES = {
    "echo.py": "def play(b, s, mine, theirs): return mine, theirs\ndef price(b, s): return 0",
    "echo.js": "exports.play = (b, s, mine, theirs) => [mine, theirs]; exports.price = () => 0;",
}


@pytest.mark.parametrize("name", ECHOES)
def test_a_host_passes_on_the_purses_of_each_request_though_repeats_are_left_out(
    folder, need, name
):
    assert name.endswith(".py") or need("node")
    first, same_mine, same_theirs = ([1, 2], [3, 4]), ([1, 2], [5, 6]), ([7, 8], [5, 6])
    purses = [first, first, None, first, same_mine, same_theirs, first]
    requests = [
        Request("play" if lists else "price", "...", "X", 0, *lists or ()) for lists in purses
    ]
    source = command_of(Settings(engine=write(name, ECHOES[name])), folder)
    with closing(Engine(source, Rules(), 0, 60, Failures(0))) as engine:
        for _ in range(2):  # a new process has no purses to repeat
            responses = dict(engine.ask(requests))
            echoed = [
                lists and tuple(c.codes.tolist() for c in responses[at].columns.values())
                for at, lists in enumerate(purses)
            ]
            assert echoed == [lists and (*lists, [1, 1]) for lists in purses]  # `spend` is added
            engine.close()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux widens pipes")
def test_an_engine_replies_into_a_wide_pipe(folder):
    says_the_size = "import fcntl; input(); print({fcntl.fcntl(1, fcntl.F_GETPIPE_SZ)})"
    with running(says_the_size, folder) as engine:
        engine.send(b"\n")
        assert engine.receive(60) == b"{%d}" % WIDE_PIPE


@pytest.mark.parametrize("pipe", ["wide", "not on Linux", "refused"])
def test_replies_that_overfill_the_pipe_all_arrive(folder, monkeypatch, pipe):
    def refuse(*_):
        raise PermissionError

    fcntl = pipe == "wide" or pytest.importorskip("fcntl")
    if pipe == "not on Linux":
        monkeypatch.delattr(fcntl, "F_SETPIPE_SZ", raising=False)
    if pipe == "refused":
        monkeypatch.setattr(fcntl, "fcntl", refuse)
    purses = [list(range(first, first + 1000)) for first in range(1000, 1100)]  # 1 MB of replies
    source = command_of(Settings(engine=write("echo.py", ECHOES["echo.py"])), folder)
    with closing(Engine(source, Rules(), 0, 60, Failures(0))) as engine:
        responses = dict(engine.ask([Request("play", "...", "X", 0, p, p) for p in purses]))
    assert [responses[at].columns["bids"].codes.tolist() for at in range(100)] == purses


def running(script, folder):
    return closing(Process(Command("script", [sys.executable, "-c", script], folder)))


def test_an_engine_that_never_reads_holds_nothing_up(folder, monkeypatch):
    monkeypatch.setattr(process, "GRACE_SECONDS", 0.1)
    with running("import time; time.sleep(600)", folder) as engine:
        engine.send(b"x" * 10**7)
        with pytest.raises(Silence):
            engine.receive(0.1)


def test_replies_that_nobody_asked_for_do_not_pile_up(folder, monkeypatch):
    monkeypatch.setattr(process, "MOST_UNREAD", 1000)
    with running("while True: print('{}')", folder) as engine:
        wait_until(engine._replies.qsize)
        time.sleep(0.2)
        assert engine._replies.qsize() < 100


@pytest.mark.slow
def test_a_child_that_keeps_the_pipes_open_holds_nothing_up(folder):
    """On POSIX it has left the group, and so outlives the kill."""
    child = "[sys.executable, '-c', 'import sys; sys.stdin.read()'], start_new_session=True"
    with running(
        f"import subprocess, sys; subprocess.Popen({child}); print({{}})", folder
    ) as engine:
        assert engine.receive(60).strip() == b"{}"
        engine.kill()
        with pytest.raises(Ended):
            engine.receive(1_000_000)


def pool_of(jobs):
    return Pool(partial(Engine, Command("idle", [], Path()), Rules(), 0, 1), jobs, restarts=0)


def tasks(ask, count):
    return range(count), lambda task: partial(ask, task)


def test_one_engine_is_asked_in_order_and_while_its_last_task_is_judged():
    asked, second_is_asked = [], Event()

    def ask(task, engine):
        asked.append(task)
        if task == 1:
            second_is_asked.set()
        yield task

    def judge(heard):
        assert second_is_asked.wait(60)

    pool_of(1).share_out(*tasks(ask, 200), judge)
    assert asked == list(range(200))


def test_a_failure_ends_the_asking_and_all_that_was_heard_is_judged():
    judged = []

    def ask(task, engine):
        yield task
        if task == 5:
            raise EngineFailure("it died")

    with pytest.raises(EngineFailure, match="it died"):
        pool_of(1).share_out(*tasks(ask, 10), judged.extend)
    assert sorted(judged) == list(range(6))


@pytest.mark.parametrize("engine_fails", [False, True])
def test_a_fault_in_judging_is_raised_whatever_the_engine_does(engine_fails):
    def ask(task, engine):
        yield task
        if task == 9 and engine_fails:
            raise EngineFailure("it died")

    def judge(heard):
        if heard == [9]:
            raise InternalError("the judges differ")

    with pytest.raises(InternalError):
        pool_of(2).share_out(*tasks(ask, 10), judge)


def test_an_aside_has_an_engine_to_itself_while_the_other_does_the_tasks():
    engines, all_are_asked = {}, Event()

    def ask(task, engine):
        yield task, engine
        if task == 9:
            all_are_asked.set()

    def aside(engine):
        engines["aside"] = all_are_asked.wait(60) and engine

    (pool := pool_of(2)).share_out(*tasks(ask, 10), engines.update, aside)
    assert engines.pop("aside") not in (False, pool.first)
    assert engines == dict.fromkeys(range(10), pool.first)
