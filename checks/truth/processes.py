"""The integer and the exact solver, each in a process of its own, beside whatever else runs.

Importing sympy takes longer than any solver, so this module imports neither it nor numpy.
"""

import pickle
import subprocess
import sys
import traceback
from contextlib import ExitStack
from typing import Any, NamedTuple

from ...solvers.rules import Rules


class Crash(NamedTuple):
    reason: str


def _integer(rules: Rules) -> object:
    from ...solvers.integer.solve import solve

    return solve(rules)


def _exact(rules: Rules) -> object:
    from ...solvers.exact.solve import solve
    from .closed_form import gap_to_published_ratio

    return solve(rules), gap_to_published_ratio()


def _brute(rules: Rules) -> object:
    from ...solvers.brute.selfplay import self_play
    from ...solvers.brute.solve import solve

    solution = solve(rules)
    return solution, self_play(solution)


SOLVERS = {"exact": _exact, "integer": _integer, "brute": _brute}
SolverOutputs = dict[str, Any]  # each solver's solution, or its Crash


def attempt(solver: str, rules: Rules) -> object:
    try:
        return SOLVERS[solver](rules)
    except Exception as error:  # whatever it is, the solver is at fault and the report says so
        return Crash(traceback.format_exception_only(error)[-1].strip())


class Solving(ExitStack):
    """Starts the two processes at once. `finish` runs the brute solver here, and waits for them."""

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

    def finish(self) -> SolverOutputs:
        brute = attempt("brute", self.rules)
        return {name: _collect(job) for name, job in self._processes.items()} | {"brute": brute}


def _collect(process: "subprocess.Popen[bytes]") -> object:
    output, _ = process.communicate()
    if process.returncode:
        return Crash(f"its process ended with status {process.returncode}")
    return pickle.loads(output)


def serve(name: str, rules: bytes) -> None:
    import gc
    import os
    import signal

    gc.disable()  # solvers build many small lists and no cycles
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # if the audit is gone, end without a word
    with open(1, "wb") as output:  # sys.stdout may be unbuffered, and then a write may stop short
        pickle.dump(attempt(name, pickle.loads(rules)), output)
    os._exit(0)  # the audit is waiting, and nothing here needs tearing down
