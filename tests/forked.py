"""Runs bidcheck or pytest in a fork of a process that has imported the libraries already.

That takes a fraction of a new process's time. bidcheck itself is imported afresh in each fork, so
a fault can be planted in it. Tests of signals, streams and start-up use real processes. So does
every test on Windows, which cannot fork.
"""

import os
import sys
from contextlib import nullcontext
from importlib.machinery import SourceFileLoader
from multiprocessing import get_context
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory

_context = get_context("spawn" if sys.platform == "win32" else "forkserver")
_context.set_forkserver_preload(
    ["click", "jinja2", "msgspec", "numpy.ma", "pytest", "sympy", "sympy.assumptions.satask"]
)


def run(program, *words, planted=None):
    """`planted` is a module's path within bidcheck, some text in it, and what replaces that."""
    words = list(map(str, words))
    environment = {name: value for name, value in os.environ.items() if "PYTEST" not in name}
    with TemporaryDirectory() as folder:
        outputs = [Path(folder, name) for name in ("stdout", "stderr")]
        fork = _context.Process(target=_main, args=(program, words, planted, environment, outputs))
        fork.start()
        fork.join()
        return CompletedProcess(words, fork.exitcode, *(path.read_text() for path in outputs))


def _main(program, words, planted, environment, outputs):
    for descriptor, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), descriptor)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = [program, *words]
    if planted:
        _plant(*planted)
    _solve_in_this_process()
    if program == "pytest":
        import pytest

        unused = ["hypothesispytest"] + ["html"] * ("--html" not in words)
        sys.exit(int(pytest.main([*(f"-pno:{plugin}" for plugin in unused), *words])))
    from bidcheck.checks.cli.main import main

    main()


def _plant(module, right, wrong):
    get_code = SourceFileLoader.get_code

    def with_the_fault(loader, name):
        if not Path(loader.path).match(module):
            return get_code(loader, name)
        source = Path(loader.path).read_text(encoding="utf-8")
        assert source.count(right) == 1
        return compile(source.replace(right, wrong), loader.path, "exec")

    SourceFileLoader.get_code = with_the_fault


def _solve_in_this_process():
    from bidcheck.checks.truth import processes
    from bidcheck.checks.truth.processes import attempt, solve_by

    class Here(nullcontext):
        def __init__(self, rules):
            self.rules, self.enter_result = rules, self

        def finish(self):
            return {name: attempt(solve_by, name, self.rules) for name in ("exact", "integer")}

    processes.SolverProcesses = Here
