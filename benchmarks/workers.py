"""Times the asking of an engine that sleeps 5 ms a decision, on 8 socket workers and on one."""

import re
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

EXAMPLE = Path(__file__).resolve().parent.parent / "examples" / "engine.py"
SLEEPER = """
import time
import example
setup = getattr(example, "setup", None)
def play(*state):
    time.sleep(0.005)
    return example.play(*state)
"""
# Start-up apart: each worker solves the game, and waits for the others, before the clock starts.
TIMER = """
import time
from bidcheck.checks.pytest_gate.shards import Tests
times = []
def pytest_collection_finish(session):
    plugins = session.config.pluginmanager.get_plugins()
    next(plugin for plugin in plugins if isinstance(plugin, Tests)).solve_or_stop()
def pytest_runtest_logreport(report):
    if "engine[" in report.nodeid:
        times.append(time.perf_counter())
def pytest_terminal_summary(terminalreporter):
    terminalreporter.line(f"asked in {times[-1] - times[0]}")
"""


def seconds_on(workers: int) -> float:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        files = {"example.py": EXAMPLE.read_text(), "sleeper.py": SLEEPER, "conftest.py": TIMER}
        for name, text in files.items():
            Path(folder, name).write_text(text)
        command = [sys.executable, "-m", "pytest", "--dist=worksteal"]
        for _ in range(workers):
            with socket.create_server(("127.0.0.1", 0)) as free:
                address = f"127.0.0.1:{free.getsockname()[1]}"
            server = [sys.executable, "-m", "execnet.script.socketserver", address]
            stack.callback(subprocess.Popen(server, cwd=folder, stdout=subprocess.DEVNULL).kill)
            command.append(f"--tx=socket={address}//chdir=.")
        time.sleep(2)  # for the servers to listen
        command += ["--bidcheck-engine=sleeper.py", "--bidcheck-limit=8000"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    return float(re.findall(r"asked in (\S+)", done.stdout)[0])


if __name__ == "__main__":
    one, eight = seconds_on(1), seconds_on(8)
    print(f"8,000 decisions: {one:.1f} s on one worker, {eight:.1f} s on eight, {one / eight:.1f}x")
