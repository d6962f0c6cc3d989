"""From what a user calls an engine to the command that speaks the protocol for it."""

import re
import shlex
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from ..model.errors import Refusal
from ..settings.model import ENGINE_SUFFIXES

HOSTS = Path(__file__).parent / "hosts"


class Source(NamedTuple):
    label: str
    argv: list[str]


def source_of(engine: str | None, cmd: str | None) -> Source:
    return _module(engine) if engine else _command(cmd or "")


def _command(cmd: str) -> Source:
    try:
        argv = shlex.split(cmd)
    except ValueError as error:
        raise Refusal(f"cannot read the command {cmd!r}: {error}") from None
    if not argv:
        raise Refusal("the engine's command is empty")
    return Source(cmd, argv)


def _module(engine: str) -> Source:
    path = Path(engine)
    python = [sys.executable, "-P", str(HOSTS / "python_host.py")]
    if path.suffix in ENGINE_SUFFIXES:
        if not _is_file(path):
            raise Refusal(f"cannot find the engine {engine}")
        if path.suffix == ".py":
            return Source(engine, [*python, "file", engine])
        node = shutil.which("node")
        if not node:
            raise Refusal(f"{engine} needs Node.js, and there is no `node` on the PATH")
        return Source(engine, [node, str(HOSTS / "node_host.mjs"), engine])
    if re.fullmatch(r"\w+(\.\w+)*", engine) and not _is_file(path):
        return Source(engine, [*python, "module", engine])
    raise Refusal(
        f"{engine} is not a .py, .js, .mjs or .cjs file, nor a Python module. "
        "Any other engine needs --cmd."
    )


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False
