"""Which files a command may write over. The rest may be someone's work."""

import re
from collections.abc import Iterable
from pathlib import Path

from .errors import Refusal
from .files import STDOUT, File, check_writable, decoded

# A file that bidcheck did not write is replaced only if its name is that of a document.
DOCUMENTS = (".json", ".xml", ".md", ".markdown", ".txt", ".csv", ".tsv", ".log", ".out")
PAGES = (".html", ".htm")
BUILD_FILES = ("package.json", "tsconfig.json", "pom.xml", "CMakeLists.txt", "requirements.txt")
_REPORT = re.compile(
    r'\{\s*"schema": \d+,\s*"status":'
    r"|<!doctype html>.*? - bidcheck</title>"
    r"|## bidcheck: "
    r'|<\?xml [^>]*>\s*<testsuites name="bidcheck"',
    re.DOTALL,
)
_OTHER_OUTPUT = re.compile(r'(pot,)?board,token,|\{\s*"schema": \d+,\s*"rules":')
_BASELINE = re.compile(r'"(coverage|opening|findings|counts|cells)"\s*:\s*[{\[]')


def check_output(file: File, in_use: Iterable[tuple[str, Path]] = ()) -> None:
    """`in_use` has the files that this run needs, each with what it is."""
    if file.name == STDOUT:
        return
    check_writable(file)
    for what, path in in_use:
        if file.is_same(path):
            raise Refusal(f"{file.name} is {what}, so nothing is written over it")
    if what := _someones_work(file):
        raise Refusal(f"{file.name} {what}, so nothing is written over it. Name another file.")


def is_report(file: File) -> bool:
    return bool(_REPORT.match(_text(file).lstrip()))


def _someones_work(file: File) -> str | None:
    text, path = _text(file), file.target
    if path.name in ("bidcheck.toml", "pyproject.toml"):
        return "is a settings file"
    if not text.strip() or _REPORT.match(text.lstrip()):
        return None
    if _BASELINE.search(text) and '"status"' not in text:
        return "is a baseline"
    suffix = path.suffix.lower()
    is_document = suffix in DOCUMENTS or (suffix in PAGES and "<script" not in text.lower())
    if _OTHER_OUTPUT.match(text) or (is_document and path.name not in BUILD_FILES):
        return None
    return "is not a report, and may be source code"


def _text(file: File) -> str:
    """The start of the file. Nothing, if there is no file that a write would replace."""
    if file.is_appended_to:
        return ""
    try:
        with file.path.open("rb") as stream:
            return decoded(stream.read(1 << 20), errors="replace")
    except FileNotFoundError:
        return ""
    except OSError:
        return "unreadable"


def output(name: str | None, in_use: Iterable[tuple[str, Path]] = ()) -> File | None:
    """The file that an option names, if it does, once `check_output` has passed it."""
    if not name:
        return None
    check_output(file := File.at(name), in_use)
    return file
