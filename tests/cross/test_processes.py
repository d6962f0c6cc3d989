"""The solvers' own processes."""

import os
import select
import signal

from bidcheck.checks.cross.run import Solved
from bidcheck.checks.truth.processes import Solving
from bidcheck.solvers.rules import Rules


def test_a_solver_that_is_paused_while_it_writes_loses_nothing(monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    with Solving(Rules()) as solving:
        process = solving._processes["integer"]
        select.select([process.stdout], [], [])  # its output is far more than a pipe holds
        process.send_signal(signal.SIGSTOP)
        os.waitpid(process.pid, os.WUNTRACED)
        process.send_signal(signal.SIGCONT)
        assert Solved(solving).cross_check().passed
