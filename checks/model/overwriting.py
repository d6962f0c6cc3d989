"""Which files a command may write over, and which of those it first copies."""

import json
import os
import re
import shutil
import zlib
from collections.abc import Iterable
from itertools import count
from pathlib import Path

import msgspec

from .errors import Refusal, refusing
from .files import STDOUT, File, check_writable, decoded, write
from .progress import to_stderr
from .system import once_it_is_free
from .text import backed_up

# A file that bidcheck did not write is replaced only if its name is that of a document.
DOCUMENTS = (".json", ".xml", ".md", ".markdown", ".txt", ".csv", ".tsv", ".log", ".out")
PAGES = (".html", ".htm")
BUILD_FILES = ("package.json", "tsconfig.json", "pom.xml", "CMakeLists.txt", "requirements.txt")
_SEALS = {"## bidcheck": "[//]: # (bidcheck {:08x})", "<!doctype": "<!-- bidcheck {:08x} -->"}
InUse = Iterable[tuple[str, Path]]  # files that must stay as they are, each with what it is
_REPORT = re.compile(
    r'\{\s*"schema": \d+,\s*"status": "(pass|fail|refused|incomplete|solvers_disagree)"'
    r"|<!doctype html>.*?<title>[A-Z ]+(: [^<]*)? - bidcheck</title>"
    r"|## bidcheck: "
    r'|<\?xml [^>]*>\s*<testsuites name="bidcheck"',
    re.DOTALL,
)
_TABLE = re.compile(r"(pot,)?board,token,")
_OTHER_JSON = re.compile(r'\{\s*"schema": \d+,\s*"(rules|weaker|verdict)":')
_BASELINE = re.compile(r'"(coverage|opening|findings|counts|cells|strength)"\s*:\s*[{\[]')


def check_output(file: File, in_use: InUse = ()) -> None:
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


def is_comparison(file: File) -> bool:
    return bool(re.match(r'\s*\{\s*"schema": \d+,\s*"weaker":', _text(file)))


def sealed(report: str) -> str:
    """People edit Markdown and pages. So ours end in a comment with a checksum, which shows it."""
    seal = next((seal for start, seal in _SEALS.items() if report.lstrip().startswith(start)), None)
    body = report.rstrip()
    return f"{body}\n\n{seal.format(zlib.crc32(body.encode()))}\n\n" if seal else report


def _as_written(file: File) -> bytes:
    """With our line ends, which git on Windows may have changed."""
    return once_it_is_free(file.path.read_bytes).replace(b"\r\n", b"\n")


def _is_unedited(file: File) -> bool:
    text = decoded(_as_written(file), errors="replace")
    takes_no_seal = sealed(text) == text
    return takes_no_seal or sealed(text.rstrip().rpartition("\n")[0]) == text


def back_up(file: File, other_outputs: Iterable[File] = ()) -> str | None:
    """Copy the file, unless it is empty or is our own JSON or report. Returns the copy's name.

    A table is always copied, since nothing shows whether someone has edited one of ours.
    """
    text = _text(file).strip()
    if not text or _OTHER_JSON.match(text) or (_REPORT.match(text) and _is_unedited(file)):
        return None
    suffixes = (f".bak{number if number > 1 else ''}" for number in count(1))
    taken = {other.target for other in other_outputs}
    copies = (File(file.name + one, Path(f"{file.path}{one}")) for one in suffixes)
    copy = next(one for one in copies if not (os.path.lexists(one.path) or one.target in taken))
    with refusing(f"cannot keep a copy of {file.name}, so it is left as it is", OSError):
        shutil.copyfile(file.path, copy.path)  # in two steps, since `copy2` can crash under Wine
        shutil.copystat(file.path, copy.path)
    return copy.name


def save(file: File, text: str) -> None:
    """Write a command's output. If that would lose anything, keep a copy first, and say where."""
    with refusing(f"cannot read {file.name}", OSError):
        differs = bool(_text(file)) and _as_written(file) != text.encode()
    if differs and (copy := back_up(file)):
        to_stderr(backed_up(file.name, copy))
    write(file, text)


def save_json(file: File, record: object) -> None:
    save(file, json.dumps(msgspec.to_builtins(record, enc_hook=float), indent=2) + "\n")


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
    is_output = _TABLE.match(text) or _OTHER_JSON.match(text)
    if is_output or (is_document and path.name not in BUILD_FILES):
        return None
    return "is not a report, and may be source code"


def _text(file: File) -> str:
    """The start of the file. Nothing, if there is no file that a write would replace."""
    if file.is_appended_to:
        return ""
    try:
        with once_it_is_free(lambda: file.path.open("rb")) as stream:
            return decoded(stream.read(1 << 20), errors="replace")
    except FileNotFoundError:
        return ""
    except OSError:
        return "unreadable"


def output(name: str | None, in_use: InUse) -> File | None:
    """The file that an option names, if it does, once `check_output` has passed it."""
    if not name:
        return None
    check_output(file := File.at(name), in_use)
    return file
