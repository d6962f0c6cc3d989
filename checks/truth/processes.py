"""The integer and the exact solver, each in a process of its own, beside whatever else runs.

Importing sympy takes longer than any solver, so this module imports neither it nor numpy.
"""

import pickle
import subprocess
import sys
import traceback
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, NamedTuple, TypeVar

from ...solvers.rules import Rules

Output = TypeVar("Output")


class Crash(NamedTuple):
    reason: str


def attempt(work: Callable[..., Output], *arguments: object) -> Output | Crash:
    try:
        return work(*arguments)
    except Exception as error:  # whatever it is, the solver is at fault and the report says so
        return Crash(traceback.format_exception_only(error)[-1].strip())


def solve_by(solver: str, rules: Rules) -> object:
    if solver == "integer":
        from ...solvers.integer.solve import solve

        return solve(rules)
    from ...solvers.exact.solve import solve
    from .closed_form import gap_to_published_ratio

    return solve(rules), gap_to_published_ratio()


class Solving(ExitStack):
    """Starts the two processes at once. `finish` waits for them."""

    def __init__(self, rules: Rules) -> None:
        super().__init__()
        self.rules = rules
        self._processes: dict[str, subprocess.Popen[bytes]] = {}
        with ExitStack() as started:  # if the second cannot start, this ends the first
            for name in ("exact", "integer"):
                # -P: the user's folder is no place to import from. A new session: Ctrl-C is ours.
                start = f"from {__name__} import serve; serve({name!r}, {pickle.dumps(rules)!r})"
                process = self._processes[name] = subprocess.Popen(
                    [sys.executable, "-P", "-c", start],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    start_new_session=True,
                )
                started.callback(started.enter_context(process).kill)
            self.push(started.pop_all())

    def finish(self) -> dict[str, Any]:
        """Each solver's solution, or its Crash."""
        outputs: dict[str, Any] = {}
        for name, process in self._processes.items():
            pickled, _ = process.communicate()
            ended = Crash(f"its process ended with status {process.returncode}")
            outputs[name] = ended if process.returncode else pickle.loads(pickled)
        return outputs


def serve(name: str, rules: bytes) -> None:
    import gc
    import os
    import signal

    gc.disable()  # solvers build many small lists and no cycles
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # if the audit is gone, end without a word
    with open(1, "wb") as output:  # sys.stdout may be unbuffered, and then a write may stop short
        pickle.dump(attempt(solve_by, name, pickle.loads(rules)), output)
    os._exit(0)  # the audit is waiting, and nothing here needs tearing down
