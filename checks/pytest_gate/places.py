"""Where a pytest session has its settings and reports, and whether an option moved its rootdir."""

import os
import shlex
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise, takewhile
from pathlib import Path

import pytest

from ..gate.withdraw import WITHDRAWN, withdraw_reports_of_a_call
from ..model import files
from ..model.errors import Refusal
from ..model.shell import quoted
from ..model.text import listed
from ..settings.lookup import nearest_settings

_PROJECT_FILES = (
    "pytest.ini",
    ".pytest.ini",
    "pytest.toml",
    ".pytest.toml",
    "pyproject.toml",
    "tox.ini",
    "setup.cfg",
    "bidcheck.toml",
)


def tested_folder(config: pytest.Config) -> Path:
    """The folder that holds all the paths to test, or the one that pytest was started in."""
    folders = _folders_of(config, config.getoption("file_or_dir", None) or [])
    with suppress(ValueError):  # there are none, or they are on several drives
        return Path(os.path.commonpath(folders))
    return config.invocation_params.dir


def settings_folders(config: pytest.Config) -> list[Path]:
    """From where to look for settings, in order."""
    return _above_the_tests(config) + _of_each_test_path(config)


def check_one_project(config: pytest.Config) -> None:
    """A session has one audit, and no path to test comes before another."""
    nearest = partial(nearest_settings, config.invocation_params.dir)
    if not any(map(nearest, _above_the_tests(config))):
        names = sorted({file.name for file in map(nearest, _of_each_test_path(config)) if file})
        if len(names) > 1:
            raise Refusal(f"the tests have several settings: {listed(names)}. Run them apart.")


def _above_the_tests(config: pytest.Config) -> list[Path]:
    return [config.rootpath, tested_folder(config), config.invocation_params.dir]


def _of_each_test_path(config: pytest.Config) -> list[Path]:
    """Those of `testpaths` too. If pytest failed to start, it may have none."""
    return _folders_of(config, getattr(config, "args", []))


def _folders_of(config: pytest.Config, named: list[str]) -> list[Path]:
    paths = [(config.invocation_params.dir / name.partition("::")[0]).resolve() for name in named]
    return [path if path.is_dir() else path.parent for path in paths if path.exists()]


def junit_file(config: pytest.Config) -> files.File | None:
    """That of pytest's own --junitxml."""
    name = config.getoption("xmlpath", None) or vars(config.known_args_namespace).get("xmlpath")
    path = name and Path(os.path.expandvars(name)).expanduser()
    return files.File.at(str(path), config.invocation_params.dir) if path else None


def withdraw_reports_of_pytest(config: pytest.Config, words: Sequence[str]) -> None:
    """Ours, and pytest's own XML if it has an earlier verdict: pytest will not get to write it."""
    start, folders = config.invocation_params.dir, settings_folders(config)
    withdraw_reports_of_a_call(list(map(str, words)), "--bid", start, folders)
    if (file := junit_file(config)) and file.path.is_file():
        with suppress(Refusal):
            # As pytest writes the class and the name of the test bidcheck::verdict.
            if 'bidcheck" name="verdict"' in files.read_text(file, "report"):
                files.write(file, WITHDRAWN["junit"])


def check_rootdir(config: pytest.Config) -> None:
    """pytest takes a path that follows a plugin's option after a space for a path to test."""
    if config.getoption("inifilename"):
        return
    root, own = config.rootpath.resolve(), tested_folder(config).resolve()
    passed_over = takewhile(lambda folder: folder != root, (own, *own.parents))
    if own.is_relative_to(root) and not any(
        (folder / name).is_file() for folder in passed_over for name in _PROJECT_FILES
    ):
        return
    words = [*shlex.split(os.environ.get("PYTEST_ADDOPTS", "")), *config.invocation_params.args]
    for option, value in pairwise(map(str, words)):
        is_ours = option.startswith("--bidcheck-") and config.getoption(option, None) == value
        if is_ours and os.path.exists(config.invocation_params.dir / value):  # noqa: PTH110
            raise Refusal(
                f"pytest took {value} for a path to test, which moved its rootdir and may have "
                f"dropped your configuration. Write {option}={quoted(value)}"
            )
