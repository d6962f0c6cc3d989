"""From what a user calls an engine to the command that speaks the protocol for it."""

import os
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from ..model.errors import Refusal, refusing
from ..model.shell import words_of
from ..settings.model import ENGINE_SUFFIXES, Settings

HOSTS = Path(__file__).resolve().parent / "hosts"


class Command(NamedTuple):
    label: str
    argv: list[str]
    folder: Path  # in which it runs
    python_path: Sequence[str] = ()
    host: Literal["python", "node"] | None = None  # None: it speaks the protocol itself
    code: object = None  # an engine in this process, which needs no `argv`


def command_of(
    settings: Settings, start: Path, python_path: Sequence[str] = (), code: object = None
) -> Command:
    """The settings' paths are from `start`. If there is `code`, they only give it a name."""
    if code is not None:
        return Command(settings.engine or "", [], start, host="python", code=code)
    folder = start / (settings.folder or "")
    if not os.path.isdir(folder):  # noqa: PTH112
        raise Refusal(f"cannot find the engine's folder {settings.folder}")
    engine = settings.engine
    if not engine:
        return Command(settings.cmd or "", _words(settings.cmd or ""), folder)

    suffix, is_file = Path(engine).suffix, os.path.isfile(folder / engine)  # noqa: PTH113
    if suffix in ENGINE_SUFFIXES and not is_file:
        raise Refusal(f"cannot find the engine {Path(settings.folder or '', engine)}")
    if suffix == ".py" or (re.fullmatch(r"\w+(\.\w+)*", engine) and not is_file):
        python = settings.python or sys.executable
        python = str(start / python) if "/" in python else python  # a link must stay one
        argv = [python, str(HOSTS / "python_host.py"), "file" if is_file else "module", engine]
        return Command(engine, argv, folder, python_path, host="python")
    if suffix in ENGINE_SUFFIXES:
        node = shutil.which("node")
        if not node:
            raise Refusal(f"{engine} needs Node.js, and there is no `node` on the PATH")
        argv = [node, str(HOSTS / "node_launcher.mjs"), engine]
        return Command(engine, argv, folder, host="node")
    raise Refusal(
        f"{engine} is not a .py, .js, .mjs or .cjs file, a Python module or a table. "
        "Any other engine needs --cmd."
    )


def _words(cmd: str) -> list[str]:
    with refusing(f"cannot read the command {cmd!r}", ValueError):
        argv = words_of(cmd)
    if not argv:
        raise Refusal("the engine's command is empty")
    return argv
