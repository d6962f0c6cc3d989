"""The integer and the exact solver, each in a process of its own, beside whatever else runs.

Importing sympy takes longer than any solver, so this module imports neither it nor numpy.
"""

import pickle
import subprocess
import sys
import traceback
from collections.abc import Callable, Generator
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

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


_SOLVERS = {"exact": _exact, "integer": _integer}
Results = dict[str, Any]  # each solver's solution, or its Crash


def attempt(solver: Callable[[Rules], object], rules: Rules) -> Any:
    try:
        return solver(rules)
    except Exception as error:  # whatever it is, the solver is at fault and the report says so
        return Crash(traceback.format_exception_only(error)[-1].strip())


def solve_here(rules: Rules) -> Results:
    return {name: attempt(solver, rules) for name, solver in _SOLVERS.items()}


@contextmanager
def solving_apart(rules: Rules) -> Generator[Callable[[], Results]]:
    """Start both, and give a function that waits for their results."""
    with ExitStack() as stack:
        started: dict[str, tuple[subprocess.Popen[bytes], IO[bytes]]] = {}
        for name in _SOLVERS:
            output = stack.enter_context(TemporaryFile())
            # -P: the user's folder is no place to import from. A new session: Ctrl-C is ours.
            start = f"from {__name__} import serve; serve({name!r}, {pickle.dumps(rules)!r})"
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", start],
                stdin=subprocess.DEVNULL,
                stdout=output,
                start_new_session=True,
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            started[name] = process, output
        yield lambda: {name: _collect(*job) for name, job in started.items()}


def _collect(process: "subprocess.Popen[bytes]", output: IO[bytes]) -> object:
    if code := process.wait():
        return Crash(f"its process ended with status {code}")
    output.seek(0)
    return pickle.load(output)


def serve(name: str, rules: bytes) -> None:
    import gc
    import os

    gc.disable()  # solvers build many small lists and no cycles
    pickle.dump(attempt(_SOLVERS[name], pickle.loads(rules)), sys.stdout.buffer)
    sys.stdout.flush()
    os._exit(0)  # the audit is waiting, and nothing here needs tearing down
