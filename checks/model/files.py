"""Reading and writing the files that users keep."""

import codecs
import os
import sys
from pathlib import Path
from typing import TypeVar

import msgspec

from .errors import Refusal

STDOUT = "-"
Stored = TypeVar("Stored")


def read_text(path: str, what: str) -> str:
    try:
        data = Path(path).read_bytes()
        wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # as PowerShell saves
        return data.decode("utf-16" if wide else "utf-8-sig")
    except OSError as error:
        raise Refusal(f"cannot read the {what} {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise Refusal(f"the {what} {path} is not UTF-8 text") from None


class _Versioned(msgspec.Struct):
    schema: int


def check_version(found: int, known: int, name: str) -> None:
    if found > known:
        raise Refusal(
            f"{name} has format version {found}, and this bidcheck reads up to {known}. "
            "Upgrade bidcheck."
        )
    if found < 1:
        raise Refusal(f"{name} has format version {found}, which does not exist")


def read_json(path: str, what: str, shape: type[Stored], schema: int) -> Stored:
    text = read_text(path, what)
    try:
        found = msgspec.json.decode(text, type=_Versioned).schema
        check_version(found, schema, f"the {what} {path}")
        return msgspec.json.decode(text, type=shape)
    except msgspec.ValidationError as error:
        raise Refusal(f"{path} is not a bidcheck {what}: {error}") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise Refusal(f"the {what} {path} is truncated or damaged: {error}") from None


def check_writable(path: str) -> None:
    """Refuse now what `write` would fail on after a long run."""
    if path == STDOUT:
        return
    try:
        target = Path(path)
        if target.is_dir() or path.endswith(os.sep):
            raise Refusal(f"cannot write {path}: it is a folder")
        if target.exists() and not os.access(target, os.W_OK):
            raise Refusal(f"cannot write {path}: it is read-only")
        if not _is_stream(target):
            draft = _draft(target.resolve())
            draft.touch()
            draft.unlink()
    except OSError as error:
        reason = "its folder does not exist" if isinstance(error, FileNotFoundError) else None
        raise Refusal(f"cannot write {path}: {reason or error.strerror}") from None


def write(path: str, text: str) -> None:
    """Replace the file in one step, so that no reader ever sees a part of it."""
    if path == STDOUT:
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode())
        sys.stdout.flush()
        return
    try:
        if _is_stream(Path(path)):
            with Path(path).open("a", encoding="utf-8") as stream:
                stream.write(text)
            return
        target = Path(path).resolve()
        draft = _draft(target)
        try:
            with draft.open("w", encoding="utf-8", newline="") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise Refusal(f"cannot write {path}: {error.strerror}") from None


def _is_stream(target: Path) -> bool:
    """A device or a pipe, which must be written to and never replaced."""
    descriptor = target.as_posix().startswith(("/dev/std", "/dev/fd/"))
    return descriptor or (target.exists() and not target.is_file())


def _draft(target: Path) -> Path:
    return target.with_name(f".{target.name}.{os.getpid()}.tmp")
