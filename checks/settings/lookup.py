"""Settings from `bidcheck.toml` or `[tool.bidcheck]`, under those that were given directly."""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..model.errors import Refusal, refusing
from ..model.files import STDOUT, File, check_version, read_text
from ..model.overwriting import InUse
from ..model.progress import Notify
from ..model.shell import words_of
from ..model.system import IS_WINDOWS
from .model import FORMATS, Settings, check_state
from .options import RULE_OPTIONS
from .parsing import parse

SCHEMA = 1
_FOR_EVERY_COMMAND = {option.setting for option in RULE_OPTIONS} | {"seed", "timeout", "python"}
_OUR_TABLE = re.compile(
    r"tool\W+bidcheck|^\s*bidcheck\s*(\.|=\s*\{\s*(?!version|path|git))", re.MULTILINE
)
_LIKE_OUR_HEADING = re.compile(r"(?im)^\s*(\[\s*(tools?\W+)?|tool\.)bid.?check\b")
_REPORT_PATH = re.compile(rf"""^\s*({"|".join(FORMATS)})\s*=\s*["']([^"'\n]+)""", re.MULTILINE)
_LONE_BACKSLASH = re.compile(r'=\s*"[^"\n]*(?<!\\)\\[\w.]')
_ABOUT_BACKSLASHES = ". Within double quotes a backslash starts an escape: write / in a path."


def values_for(given: Mapping[str, object], also: Sequence[str] = ()) -> dict[str, Any]:
    """For a command other than the audit, which takes less from the file."""
    taken = {*_FOR_EVERY_COMMAND, *also}
    return merged({n: v for n, v in stored_settings().items() if n in taken}, given)


def settings_for(given: Mapping[str, object]) -> Settings:
    return check_state(parse(values_for(given)))


def merged(stored: Mapping[str, Any], given: Mapping[str, object]) -> dict[str, Any]:
    """What is given replaces the stored settings that would contradict it."""
    given = {name: value for name, value in given.items() if value is not None}
    replaced = ("engine", "cmd", "folder") if "engine" in given or "cmd" in given else ()
    return {name: value for name, value in stored.items() if name not in replaced} | given


def stored_settings(start: Path | None = None, folders: Sequence[Path] = ()) -> dict[str, Any]:
    """The first found from some folders, or else from `start`. Its paths become ones from there."""
    for file in _candidates(start or Path.cwd(), folders):
        if (table := _table(file)) is not None:
            return _placed(_checked(table, file.name), Path(file.name).parent)
    return {}


def nearest_settings(start: Path, folder: Path) -> File | None:
    return next((file for file in _upwards(start, folder) if _table(file) is not None), None)


def tell_of_unread_settings(notify: Notify, start: Path, folders: Sequence[Path] = ()) -> None:
    """Name each file of settings that a user could expect to count, and that does not.

    It may have a misspelt heading, lie beside the file in use, or be the nearest to some tests.
    """
    with suppress(Refusal):
        nearest = {folder: nearest_settings(start, folder) for folder in (*folders, start)}
        read, found = next(filter(None, nearest.values()), None), dict[str, None]()
        for folder, own in nearest.items():
            for file in _upwards(start, folder):
                if own and not file.path.is_relative_to(own.path.parent):
                    break
                text = read_text(file, "settings file", errors="replace")
                if file == own or _LIKE_OUR_HEADING.search(text):
                    found[file.name] = None
        why = f"only {read.name} counts" if read else "they belong under [tool.bidcheck]"
        for name in (name for name in found if not read or name != read.name):
            notify(f"The settings in {name} are not read: {why}.")


def named_in_settings(start: Path | None = None, folders: Sequence[Path] = ()) -> InUse:
    """The engine and the baseline of the settings file, whether or not this run uses them."""
    start = start or Path.cwd()
    settings = parse(stored_settings(start, folders))
    named = [(f"{what} in the settings", path) for what, path in engine_files(settings, start)]
    return [*named, ("the baseline", start / settings.baseline)] if settings.baseline else named


def engine_files(settings: Settings, start: Path) -> Iterator[tuple[str, Path]]:
    """The engine, or any word of its command that may be a file."""
    folder = start / (settings.folder or "")
    if settings.engine:
        yield "the table" if settings.is_table else "the engine", folder / settings.engine
    with suppress(ValueError):
        words = (folder / word.rpartition("=")[2] for word in words_of(settings.cmd or ""))
        yield from (("part of the engine's command", word) for word in words)


def reports_in_settings(start: Path, folders: Sequence[Path] = ()) -> dict[str, Any]:
    """The paths of the reports, as far as they can be made out even in a file that is refused."""
    for file in _candidates(start, folders):
        with suppress(Refusal):
            if (table := _table(file)) is None:
                continue
            return _placed(_checked(table, file.name), Path(file.name).parent)
        with suppress(Refusal):
            named = _REPORT_PATH.findall(read_text(file, "settings file", errors="replace"))
            return _placed(dict(named), Path(file.name).parent)
    return {}


def _candidates(start: Path, folders: Sequence[Path]) -> Iterator[File]:
    for folder in (*folders, start):
        yield from _upwards(start, folder)


def _upwards(start: Path, lowest: Path) -> Iterator[File]:
    """The nearest first, up to the top of the repository."""
    for folder in (lowest, *lowest.parents):
        paths = filter(Path.is_file, (folder / "bidcheck.toml", folder / "pyproject.toml"))
        yield from (File(_seen_from(start, path), path) for path in paths)
        if (folder / ".git").exists():
            break


def _seen_from(start: Path, path: Path) -> str:
    return os.path.relpath(path, start) if path.drive == start.drive else str(path)


def _table(file: File) -> Any:
    own_file = file.path.name == "bidcheck.toml"
    text = read_text(file, "settings file", errors="replace")
    try:
        document: dict[str, Any] = tomllib.loads(read_text(file, "settings file"))
    except (tomllib.TOMLDecodeError, Refusal) as error:
        if not own_file and not _OUR_TABLE.search(text):
            return None
        hint = _ABOUT_BACKSLASHES * bool(_LONE_BACKSLASH.search(text))
        raise Refusal(f"{file.name} is not valid TOML: {error}{hint}") from None
    match document:
        case {"tool": {"bidcheck": table}} if not own_file or len(document) == 1:
            return table
        case _:
            return document if own_file else None


def _checked(table: Any, name: str) -> dict[str, Any]:
    if not hasattr(table, "items"):
        raise Refusal(f"{name}: tool.bidcheck must be a table")
    values: dict[str, Any] = {key.replace("-", "_"): value for key, value in table.items()}
    if twice := next((key for key in table if "-" in key and key.replace("-", "_") in table), None):
        raise Refusal(f"{name} has both {twice} and {twice.replace('-', '_')}. Keep one.")
    schema = values.pop("schema", SCHEMA)
    if type(schema) is not int:
        raise Refusal(f"{name}: schema must be a whole number")
    check_version(schema, SCHEMA, name)
    if "update_baseline" in values:
        raise Refusal(f"{name}: a baseline changes only with the option --update-baseline")
    for key, value in values.items():
        text = str(value).replace("\n", " ") if key in ("cmd", "fail_on") else str(value)
        if IS_WINDOWS and re.search(r"[\x00-\x1f]", text):  # as "bots\new.py" gives
            raise Refusal(f"{name}: {key} is read as {value!r}{_ABOUT_BACKSLASHES}")
    with refusing(name, Refusal):
        parse(values)
    return values


def _placed(values: dict[str, Any], folder: Path) -> dict[str, Any]:
    if folder == Path():
        return values
    if "engine" in values or "cmd" in values:
        values.setdefault("folder", ".")
    python_is_a_path = bool(os.path.dirname(values.get("python", "")))  # noqa: PTH120
    paths = ["folder", "baseline", *FORMATS, *(["python"] * python_is_a_path)]
    return values | {n: str(folder / values[n]) for n in paths if values.get(n, STDOUT) != STDOUT}
