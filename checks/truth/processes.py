"""The integer and the exact solver, each in a process of its own, beside whatever else runs.

Importing sympy takes longer than any solver, so this module imports neither it nor numpy.
"""

import os
import pickle
import subprocess
import sys
import traceback
from collections.abc import Callable
from contextlib import ExitStack, suppress
from threading import Event
from typing import Any, NamedTuple, TypeVar

from ...solvers.rules import Rules

Output = TypeVar("Output")
SOLVERS = ("exact", "integer")
SOLUTION_FOLLOWS = b"\0bidcheck\0"  # what comes before it was printed while Python started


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
    """Starts the two processes at once. `finish` waits for them.

    They only save time. Wherever one gives no solution, as when a new Python would not find this
    bidcheck, its solver runs in this process.
    """

    def __init__(self, rules: Rules) -> None:
        super().__init__()
        self.rules, self._closed = rules, Event()
        self._processes: dict[str, subprocess.Popen[bytes]] = {}
        with ExitStack() as started:  # if this is interrupted, it ends what has started
            for name in SOLVERS if sys.executable and not hasattr(sys, "frozen") else ():
                call = f"serve({name!r}, {pickle.dumps(rules)!r}, {os.path.realpath(__file__)!a})"
                with suppress(OSError):
                    # -P: nothing is imported from the user's folder. A new session: Ctrl-C is ours.
                    process = self._processes[name] = subprocess.Popen(
                        [sys.executable, "-P", "-c", f"from {__name__} import serve; {call}"],
                        stdin=subprocess.DEVNULL,
                        stdout=subprocess.PIPE,
                        stderr=subprocess.DEVNULL,
                        start_new_session=True,
                    )
                    started.callback(started.enter_context(process).kill)
            self.push(started.pop_all())
        self.callback(self._closed.set)

    def finish(self) -> dict[str, Any]:
        """Each solver's solution, or its Crash."""
        return {name: self._from_its_process(name) or self._solve_here(name) for name in SOLVERS}

    def _from_its_process(self, name: str) -> object:
        if not (process := self._processes.get(name)):
            return None
        pickled = process.communicate()[0].partition(SOLUTION_FOLLOWS)[2]
        return pickle.loads(pickled) if pickled and not process.returncode else None

    def _solve_here(self, name: str) -> object:
        if self._closed.is_set():  # a thread was still waiting when the audit ended
            return Crash("it was stopped")
        return attempt(solve_by, name, self.rules)


def serve(name: str, rules: bytes, callers_file: str) -> None:
    import gc

    if os.path.realpath(__file__) != callers_file:
        sys.exit("this is another copy of bidcheck")
    gc.disable()  # solvers build many small lists and no cycles
    solution = solve_by(name, pickle.loads(rules))
    with open(1, "wb") as output:  # sys.stdout may be unbuffered, and then a write may stop short
        output.write(SOLUTION_FOLLOWS)
        pickle.dump(solution, output)
    os._exit(0)  # the audit is waiting, and nothing here needs tearing down
