"""Settings from `bidcheck.toml` or `[tool.bidcheck]`, under those that were given directly."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..model.errors import Refusal
from ..model.files import STDOUT, check_version, read_text
from .model import ENGINE_SUFFIXES, FORMATS, Settings, check_state, parse
from .options import RULE_OPTIONS

SCHEMA = 1
_FOR_EVERY_COMMAND = {option.setting for option in RULE_OPTIONS} | {"seed", "timeout"}


def settings_for(given: Mapping[str, object], *, audit: bool) -> Settings:
    """Commands other than the audit take only the rules, the seed and the timeout from the file."""
    given = {name: value for name, value in given.items() if value is not None}
    stored = _stored()
    if not audit:
        stored = {name: value for name, value in stored.items() if name in _FOR_EVERY_COMMAND}
    # What is given replaces the stored settings that would contradict it.
    for trigger, names in (
        ("engine" in given or "cmd" in given, ("engine", "cmd")),
        (given.get("scope", "games") != "games", ("stake", "token")),
    ):
        for name in names if trigger else ():
            stored.pop(name, None)
    settings = parse({**stored, **given})
    check_state(settings)
    return settings


def _stored() -> dict[str, Any]:
    """The nearest settings, from here up to the top of the repository."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        for name in ("bidcheck.toml", "pyproject.toml"):
            path = os.path.relpath(folder / name)
            if Path(path).is_file() and (table := _table(path)) is not None:
                return _checked(table, path)
        if (folder / ".git").exists():
            break
    return {}


def _table(path: str) -> Any:
    text = read_text(path, "settings file")
    own_file = Path(path).name == "bidcheck.toml"
    if not own_file and "bidcheck" not in text:
        return None
    try:
        document: dict[str, Any] = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise Refusal(f"{path} is not valid TOML: {error}") from None
    match document:
        case {"tool": {"bidcheck": table}} if not own_file or len(document) == 1:
            return table
        case _:
            return document if own_file else None


def _checked(table: Any, path: str) -> dict[str, Any]:
    if not hasattr(table, "items"):
        raise Refusal(f"{path}: tool.bidcheck must be a table")
    values: dict[str, Any] = {name.replace("-", "_"): value for name, value in table.items()}
    schema = values.pop("schema", SCHEMA)
    if type(schema) is not int:
        raise Refusal(f"{path}: schema must be a whole number")
    check_version(schema, SCHEMA, path)
    if "update_baseline" in values:
        raise Refusal(f"{path}: a baseline changes only with the option --update-baseline")
    try:
        parse(values)
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal}") from None
    for name in ("engine", "baseline", *FORMATS):
        value: str = values.get(name, STDOUT)
        if value != STDOUT and (name != "engine" or value.endswith(ENGINE_SUFFIXES)):
            values[name] = str(Path(path).parent / value)
    return values
