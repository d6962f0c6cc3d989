"""bidcheck as a user gets it: outside the checkout, beside modules with its folders' names."""

import shutil
import sys
import sysconfig

import pytest
from support import ROOT, SHELF, TINY, flags, write

PIP = (sys.executable, "-m", "pip")
OFFLINE = ("--no-deps", "--no-build-isolation", "--no-index", "--quiet")


@pytest.mark.parametrize("road", ["wheel", "git"])
def test_an_installed_copy_audits_an_engine(shell, need, folder, road):
    source, target = folder / "source", folder / "installed"
    for name in ("solvers", "checks"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    sources = {p.relative_to(source) for p in source.glob("*/**/*") if p.is_file()}
    if road == "wheel":
        shell(*PIP, "wheel", *OFFLINE, "--wheel-dir=wheels", source)
        (package,) = (folder / "wheels").iterdir()
    else:
        git = (
            need("git"),
            "-C",
            source,
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.invalid",
        )
        for words in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Copy"]):
            shell(*git, *words)
        package = f"git+{source.as_uri()}"
    assert shell(*PIP, "install", *OFFLINE, "--target", target, package).returncode == 0
    assert all((target / "bidcheck" / path).is_file() for path in sources)
    assert not (target / "solvers").exists()

    for name in ("solvers.py", "checks/__init__.py", "sympy.py"):
        write(name, "raise RuntimeError('a module of the user')")
    # -S leaves out the checkout's own editable install.
    path = f"{target}:{sysconfig.get_path('purelib')}"
    command = (sys.executable, "-S", target / "bin" / "bidcheck", "audit", SHELF / "reference.py")
    done = shell(*command, *flags(TINY), "--html=r.html", PYTHONPATH=path)
    assert (done.returncode, done.stderr) == (0, "")
