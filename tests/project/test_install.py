"""bidcheck as a user gets it: outside the checkout, beside modules with its folders' names."""

import re
import shutil
import sys
import sysconfig
import tarfile

import pytest
from support import ROOT, SHELF, TINY, flags, write

PIP = (sys.executable, "-m", "pip")
OFFLINE = ("--no-deps", "--no-build-isolation", "--no-index", "--quiet")


def copy_checkout(target):
    skipped = shutil.ignore_patterns("__pycache__", ".*", "*.egg-info", "build", "CI.yml")
    shutil.copytree(ROOT, target, symlinks=True, ignore=skipped)


def without_links(checkout):
    """As git on Windows leaves them: each is a file that holds its target's name."""
    for name in ("checks", "solvers"):
        (checkout / "front" / name).unlink()
        (checkout / "front" / name).write_text(f"../{name}")


@pytest.mark.slow
def test_a_checkout_without_links_can_be_installed_for_editing(shell, folder):
    copy_checkout(folder / "source")
    without_links(folder / "source")
    assert shell(*PIP, "install", *OFFLINE, "--target=site", "-e", "source").returncode == 0
    packages = sysconfig.get_path("purelib")
    start = f"import site, sys; site.addsitedir('site'); sys.path.append({packages!r})"
    use = "import bidcheck as b; print(b.__file__, b.solve(board='1x3').price('...', 'X'))"
    done = shell(sys.executable, "-SPc", f"{start}; {use}")
    assert done.stdout.split() == [str(folder / "source" / "front" / "__init__.py"), "7/8"]


def test_the_sdist_holds_what_the_readme_uses(shell, folder):
    copy_checkout(folder / "source")
    build = "import os, setuptools.build_meta as b; os.chdir('source'); b.build_sdist('..')"
    assert shell(sys.executable, "-c", build).returncode == 0
    with tarfile.open(next(folder.glob("*.tar.gz"))) as sdist:
        held = {name.partition("/")[2] for name in sdist.getnames()}
    named = re.findall(r"(?:docs|examples)/[\w./]+\w", (ROOT / "README.md").read_text())
    assert named
    assert {
        *named,
        "Makefile",
        "conftest.py",
        "tests/support.py",
        "tests/stored/report-1.json",
    } <= held


@pytest.mark.slow
@pytest.mark.parametrize("road", ["wheel", "git", "wheel without links"])
def test_an_installed_copy_audits_an_engine(shell, need, folder, road):
    source, target = folder / "source", folder / "installed"
    copy_checkout(source)
    files = (p for name in ("solvers", "checks") for p in (source / name).rglob("*"))
    sources = {p.relative_to(source) for p in files if p.is_file()}
    if road.endswith("without links"):
        without_links(source)
    if road.startswith("wheel"):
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
    use = "import bidcheck; print(bidcheck.__file__, bidcheck.solve(board='1x3').price('...', 'X'))"
    done = shell(sys.executable, "-SPc", use, PYTHONPATH=path)
    assert done.stdout.split() == [str(target / "bidcheck" / "__init__.py"), "7/8"]
