"""Reading and writing the files that users keep."""

import errno
import json
import os
import re
import sys
import threading
from collections import Counter
from collections.abc import Callable, Generator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

from .errors import Refusal, refusing
from .system import once_it_is_free, one_spelling

STDOUT = "-"
Stored = TypeVar("Stored")


class File(NamedTuple):
    """A place that is fixed when the run starts, whatever the working directory is later."""

    name: str  # as the user knows it
    path: Path

    @staticmethod
    def at(name: str, start: Path | None = None) -> "File":
        return File(name, (start or Path.cwd()) / name)

    @property
    def target(self) -> Path:
        """The path with symbolic links followed. `Path.resolve` would raise on a loop of links."""
        return Path(os.path.realpath(self.path))

    @property
    def is_appended_to(self) -> bool:
        """Standard output, a device, a pipe or GitHub's step summary. None is ever replaced."""
        summary = os.environ.get("GITHUB_STEP_SUMMARY")
        return (
            self.name == STDOUT
            or self.path.as_posix().startswith(("/dev/std", "/dev/fd/"))
            or (os.path.exists(self.path) and not self.path.is_file())  # noqa: PTH110
            or bool(summary and self.is_same(Path(summary)))
        )

    def is_same_as(self, other: "File") -> bool:
        return self._named().is_same(other._named().path)

    def _named(self) -> "File":
        return File.at("/dev/stdout") if self.name == STDOUT else self

    def is_same(self, other: Path) -> bool:
        try:
            return self.path.samefile(other)
        except OSError:
            return one_spelling(self.path) == one_spelling(other)


def decoded(data: bytes, errors: str = "strict") -> str:
    """UTF-8 or UTF-16 (as PowerShell saves), with or without a byte-order mark."""
    return data.decode(json.detect_encoding(data), errors)


def read_text(file: File, what: str, errors: str = "strict") -> str:
    try:
        with refusing(f"cannot read the {what} {file.name}", OSError):
            return decoded(once_it_is_free(file.path.read_bytes), errors)
    except UnicodeDecodeError:
        raise Refusal(f"the {what} {file.name} is not UTF-8 text") from None


def check_version(found: int, known: int, name: str) -> None:
    if found > known:
        raise Refusal(
            f"{name} has format version {found}, and this bidcheck reads up to {known}. "
            "Upgrade bidcheck."
        )
    if found < 1:
        raise Refusal(f"{name} has format version {found}, which does not exist")


class _Versioned(msgspec.Struct):
    schema: int


def read_json(file: File, what: str, shape: type[Stored], schema: int, way_out: str = "") -> Stored:
    """`way_out` says what to do about a file that a merge has spoilt."""
    text, name = read_text(file, what), f"the {what} {file.name}"

    def each_key_once(pairs: list[tuple[str, Any]]) -> None:
        if len(dict(pairs)) < len(pairs):
            ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
            raise Refusal(f"{name} has the key {key[:40]!r} twice, as a merge leaves it. {way_out}")

    if marker := re.search(r"(?m)^(<{7}|={7}|>{7})", text):
        line = text.count("\n", 0, marker.start()) + 1
        raise Refusal(f"{name} has a conflict marker on line {line}. {way_out}")
    damaged = refusing(f"{name} is truncated or damaged", ValueError, RecursionError)
    with damaged, refusing(f"{file.name} is not a bidcheck {what}", msgspec.ValidationError):
        check_version(msgspec.json.decode(text, type=_Versioned).schema, schema, name)
        json.loads(text, object_pairs_hook=each_key_once)
        return msgspec.json.decode(text, type=shape)


def check_writable(file: File) -> None:
    """Refuse now what `write` would fail on after a long run."""
    try:
        if file.path.is_dir() or file.name.endswith(("/", os.sep)):
            raise Refusal(f"cannot write {file.name}: it is a folder")
        if file.path.exists() and not os.access(file.path, os.W_OK):
            raise Refusal(f"cannot write {file.name}: it is read-only")
        if not (file.is_appended_to and file.path.exists()):
            draft = _draft(file)
            draft.touch()
            draft.unlink()
    except OSError as error:
        reason = "its folder does not exist" if isinstance(error, FileNotFoundError) else None
        raise Refusal(f"cannot write {file.name}: {reason or error.strerror}") from None


def write(file: File, text: str) -> None:
    """Replace the file in one step, so that no reader ever sees a part of it."""
    with refusing(f"cannot write {file.name}", OSError):
        if file.name == STDOUT:
            _to_stdout(text)
        elif file.is_appended_to:
            with file.path.open("a", encoding="utf-8", newline="") as stream:
                stream.write(text)
        else:
            _replace(file, text)


@contextmanager
def unless_unread(descriptor: Callable[[], int]) -> Generator[None]:
    """A reader that has gone away, as `head` does, changes no verdict."""
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows gives the second
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor())  # or the flush at exit fails too


@contextmanager
def locked(file: File) -> Generator[None]:
    """One process at a time. The lock is a file beside it, since the file itself gets replaced."""
    from filelock import FileLock  # slow to import

    lock = file.target.with_name(f".{file.target.name}.lock")
    with refusing(f"cannot lock {file.name}", OSError):
        held = FileLock(lock).acquire()
    with held:
        try:
            yield
        finally:
            # Whoever waits for the lock sees that its file has gone, and makes a new one.
            with suppress(OSError):  # Windows refuses, and there filelock removes it
                lock.unlink()


def _to_stdout(text: str) -> None:
    """As UTF-8, whatever the locale. In a notebook or a test, the stream may take only text."""
    if not hasattr(sys.stdout, "buffer"):
        print(text, end="", flush=True)
        return
    with unless_unread(sys.stdout.fileno):
        sys.stdout.flush()
        unwritten = memoryview(text.encode())
        while unwritten:  # an unbuffered stream may take only a part
            unwritten = unwritten[sys.stdout.buffer.write(unwritten) :]
        sys.stdout.flush()


def _replace(file: File, text: str) -> None:
    target, draft = file.target, _draft(file)
    try:
        with draft.open("w", encoding="utf-8", newline="") as stream:
            stream.write(text)
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        once_it_is_free(lambda: draft.replace(target))
    finally:
        draft.unlink(missing_ok=True)


def _draft(file: File) -> Path:
    target = file.target
    return target.with_name(f".{target.name}.{os.getpid()}.{threading.get_ident()}.tmp")
