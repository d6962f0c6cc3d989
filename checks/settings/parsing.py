"""Settings from values as people type them."""

import operator
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import (
    Any,
    Literal,
    SupportsIndex,
    cast,
    get_args,
    get_origin,
    get_type_hints,
)

import msgspec

from ..model.errors import Refusal
from ..model.terms import KINDS
from ..model.text import nearest
from .model import (
    Settings,
)
from .options import Option

_NUMBERS = (
    "pot",
    "min_bid",
    "limit",
    "stake",
    "repeat",
    "games",
    "seed",
    "jobs",
    "timeout",
    "margin",
)


def parse(values: Mapping[str, object]) -> Settings:
    """A value that is wrong by itself is refused here."""
    shapes = get_type_hints(Settings, include_extras=True)
    fields: dict[str, Any] = {}
    for typed, value in values.items():
        name = typed.replace("-", "_")
        if name not in shapes:
            meant = nearest(name.lower(), shapes, likeness=0.6)
            hint = f" Did you mean {meant.replace('_', '-')!r}?" if meant else ""
            raise Refusal(f"there is no setting {typed!r}.{hint}")
        fields[name] = parse_value(name, value, shapes[name])
    return Settings(**fields)


def parse_value(name: str, value: object, shape: Any) -> Any:
    try:
        parsed = msgspec.convert(_tidy(name, value), shape, strict=False)
        if parsed is None and value is not None:
            raise msgspec.ValidationError("Expected a value")
    except msgspec.ValidationError as error:
        wanted = _choices(shape)
        reason = f"choose from {', '.join(map(str, wanted))}" if wanted else _plain(error)
        raise Refusal(f"{name.replace('_', '-')} cannot be {value!r}: {reason}") from None
    return parsed


def check_names(
    function: str, given: Iterable[str], options: Iterable[Option], also: str = ""
) -> None:
    """Refuse a keyword that is not among the options of a function of the library."""
    names = [option.setting for option in options] + [also] * bool(also)
    for name in (name for name in given if name not in names):
        raise Refusal(f"{function} has no option {name!r}. Its options: {', '.join(names)}")


def read_range(option: str, typed: str, most: int) -> range:
    if ends := re.fullmatch(r"\s*([0-9]{1,9})\s*(?:(?:-|\.\.|:)\s*([0-9]{1,9})\s*)?", typed):
        low, high = int(ends[1]), int(ends[2] or ends[1])
        if low <= high <= most:
            return range(low, high + 1)
    raise Refusal(f"{option} is {typed!r}, but must be N or LOW-HIGH, within 0-{most}")


def _tidy(name: str, value: object) -> object:
    if isinstance(value, os.PathLike):
        value = os.fspath(cast("os.PathLike[str]", value))
    if getattr(value, "shape", None) == ():  # a numpy scalar
        value = cast("Any", value).item()
    if isinstance(value, SupportsIndex) and not isinstance(value, bool):
        return int(operator.index(value))
    if not isinstance(value, str):
        return value
    if name in ("engine", "folder", "python", "baseline"):
        return value.replace(os.sep, "/")  # so that a report from Windows serves anywhere
    if name in _NUMBERS:
        for number in (int, float):
            with suppress(ValueError):
                return number(value)
    if name == "fail_on":
        kinds = value.lower().replace("-", "_").replace(",", " ").split()
        return KINDS if kinds == ["all"] else kinds
    if name in ("seat", "token"):
        return value.upper() if len(value) == 1 else value.lower()
    if name in ("ties", "payment"):
        rule = value.lower().replace("_", "-").replace(" ", "")
        return "richer,o" if (name, rule) == ("ties", "richer") else rule
    return value.lower() if name in ("full_board", "scope", "compare") else value


def _choices(shape: object) -> list[object]:
    if get_origin(shape) is Literal:
        return list(get_args(shape))
    return [choice for part in get_args(shape) for choice in _choices(part)]


def _plain(error: msgspec.ValidationError) -> str:
    expected = str(error).replace(" | null", "").split(", got")[0].split(" matching")[0]
    for name, words in (("int", "a whole number"), ("float", "a number"), ("str", "some text")):
        expected = expected.replace(f"`{name}`", words)
    return expected.replace("Expected", "expected")
