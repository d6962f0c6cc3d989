"""The integer and the exact solver, each in a process of its own, beside whatever else runs.

Importing sympy takes longer than any solver, so this module imports neither it nor numpy.
It does not use `multiprocessing`, which would run the caller's script again.
"""

import gc
import os
import pickle
import sys
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryFile
from threading import Event
from typing import IO, Any, NamedTuple, TypeVar

from msgspec.json import decode, encode

from ...solvers.rules import Rules
from ..model.system import ProcessTree
from ..model.threads import in_a_thread, result_of

Output = TypeVar("Output")
SOLVERS = ("exact", "integer")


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


class SolverProcesses(ExitStack):
    """Starts the two processes at once. `finish` waits for them.

    They only save time. Wherever one gives no solution, as when a new Python would not find this
    bidcheck, its solver runs in this process.
    """

    def __init__(self, rules: Rules) -> None:
        super().__init__()
        self.rules, self._closed = rules, Event()
        self._running: dict[str, tuple[Future[int], IO[bytes]]] = {}
        with ExitStack() as started:  # if this is interrupted, it ends what has started
            for name in SOLVERS if sys.executable and not hasattr(sys, "frozen") else ():
                with suppress(OSError):
                    output = started.enter_context(TemporaryFile())
                    # -P: nothing is imported from the user's folder.
                    argv = [sys.executable, "-Pm", __name__, name, encode(rules).decode(), __file__]
                    tree = ProcessTree(argv, stdin=DEVNULL, stdout=output, stderr=DEVNULL)
                    started.callback(tree.close)
                    self._running[name] = in_a_thread(_exit_status, tree), output
            self.push(started.pop_all())
        self.callback(self._closed.set)

    def finish(self) -> dict[str, Any]:
        """Each solver's solution, or its Crash."""
        return {name: self._from_its_process(name) or self._solve_here(name) for name in SOLVERS}

    def _from_its_process(self, name: str) -> object:
        if name not in self._running:
            return None
        status, output = self._running[name]
        if result_of(status):
            return None
        with suppress(EOFError, pickle.UnpicklingError):  # sys.executable need not be Python
            output.seek(0)
            return pickle.load(output)
        return None

    def _solve_here(self, name: str) -> object:
        if self._closed.is_set():  # a thread was still waiting when the audit ended
            return Crash("it was stopped")
        return attempt(solve_by, name, self.rules)


def _exit_status(tree: ProcessTree) -> int:
    status = tree.root.wait()
    tree.close()  # at once: later, an unrelated process may have been given its id
    return status


def _serve(name: str, rules: str, callers_file: str) -> None:
    if not Path(callers_file).samefile(__file__):
        sys.exit("this is another copy of bidcheck")
    gc.disable()  # solvers build many small lists and no cycles
    solution = solve_by(name, decode(rules, type=Rules))
    with open(1, "wb") as output:
        output.seek(0)  # over anything that was printed while Python started
        pickle.dump(solution, output)
    os._exit(0)  # the audit is waiting, and nothing here needs tearing down


if __name__ == "__main__":
    _serve(*sys.argv[1:])
