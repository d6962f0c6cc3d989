"""Socket workers on loopback, each in a folder of its own that nothing else is told of."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import forked
import pytest
from support import SMALL, flat, read_json, variant, write

pytestmark = pytest.mark.slow
SERVER = """
from execnet.gateway_base import get_execmodel
from execnet.script import socketserver as server
server.execmodel = get_execmodel("main_thread_only")
listening = server.bind_and_listen("127.0.0.1:0", server.execmodel)
print(listening.getsockname()[1], flush=True)
server.startserver(listening)
"""
SETTINGS = 'engine = "engine.py"\njson = "r.json"\nboard = "{board}"\npot = {pot}\n'.format(**SMALL)


@pytest.fixture
def remote(folder, tmp_path_factory):
    """Runs pytest on two workers with copies of the project, once `change` has had the second."""
    servers = []

    def run_remotely(*words, change=lambda home: None):
        homes = [tmp_path_factory.mktemp("worker") for _ in range(2)]
        for home in homes:
            shutil.copytree(folder, home, dirs_exist_ok=True)
        change(homes[1])
        servers.extend(
            subprocess.Popen([sys.executable, "-c", SERVER], cwd=home, stdout=subprocess.PIPE)
            for home in homes
        )
        ports = [int(server.stdout.readline()) for server in servers]
        specs = [f"--tx=socket=127.0.0.1:{port}//chdir=." for port in ports]
        done = forked.run("pytest", "--bidcheck", "--max-worker-restart=0", *specs, *words)
        assert not any((home / "r.json").exists() for home in homes)
        return done

    write("bidcheck.toml", SETTINGS)
    yield run_remotely
    for server in servers:
        server.kill()
        server.communicate()


@pytest.mark.parametrize("dist", ["load", "loadfile"])
def test_the_report_equals_the_local_one(remote, bidcheck, dist):
    variant("if mine % 7 == 3: bid = 0")
    done = remote("--dist", dist, "-v")
    remotely = read_json("r.json")
    assert done.returncode == bidcheck("audit").returncode == 1
    assert remotely | {"seconds": 0} == read_json("r.json") | {"seconds": 0}
    assert set(re.findall(r"\[(gw\d)\].* PASSED .*engine\[", done.stdout)) == {"gw0", "gw1"}


@pytest.mark.parametrize(
    ("file", "text", "reason"),
    [
        ("engine.py", "def play(*_): return 0, 0", "gw1 has another engine file"),
        ("engine.py", "1 / 0", "cannot load engine.py"),
        ("bidcheck.toml", SETTINGS + 'ties = "x"', "gw1 has other rules"),
        (
            "conftest.py",
            "from bidcheck.checks.pytest_gate import fingerprint as f\nf._CHECKS /= 'ask'",
            "gw1 has another bidcheck",
        ),
    ],
    ids=["engine", "broken", "rules", "bidcheck"],
)
def test_a_worker_that_differs_is_refused(remote, file, text, reason):
    variant("")
    done = remote("-d", "--tb=no", change=lambda home: Path(home, file).write_text(text))
    assert done.returncode == 2
    assert reason in flat(done.stdout)


def test_a_lost_worker_is_no_pass(remote):
    variant("if os.path.exists('doomed'): os.kill(os.getppid(), 9)", top="import os")
    done = remote("-d", change=lambda home: Path(home, "doomed").touch())
    assert (done.returncode, read_json("r.json")["status"]) == (3, "incomplete")
