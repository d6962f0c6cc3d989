"""The rows of a table as people save them: CSV with any usual separator, or JSON."""

import csv
import io
import json
import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

from ...solvers.rules import Seat
from ..model.errors import Refusal, refusing
from ..model.files import File, decoded
from ..model.terms import Op

MOST_BYTES = 20_000_000
CLAIMS = ("x_price", "o_price", "x_ratio", "o_ratio", "x_draws_from", "x_wins_from")
COLUMNS = ("board", "token", "pot", *CLAIMS)
LINES_BEFORE_THE_HEADER = 50


class Row(NamedTuple):
    place: str  # such as "line 7"
    cells: dict[str, str]  # those of the known columns

    @property
    def claims(self) -> list[str]:
        """The columns in which it makes a claim. An empty threshold claims that there is none."""
        return [c for c in CLAIMS if c in self.cells and (self.cells[c] or op_of(c) == "outcome")]


def seat_of(column: str) -> Seat:
    return "X" if column[0] == "x" else "O"


def op_of(column: str) -> Op:
    return "outcome" if column.endswith("_from") else "price"


def read_rows(file: File) -> list[Row]:
    text = _text(file)
    with refusing(file.name, ValueError, csv.Error, RecursionError):
        return list(_objects(text) if file.path.suffix.lower() == ".json" else _lines(text))


def _text(file: File) -> str:
    with refusing(f"cannot read the table {file.name}", OSError), file.path.open("rb") as stream:
        data = stream.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise Refusal(f"{file.name} is past the limit of {MOST_BYTES // 10**6} MB for a table")
    if data.startswith(b"PK\x03\x04"):
        raise Refusal(f"{file.name} is a workbook or an archive. Save it as CSV.")
    try:
        return decoded(data).rstrip("\x1a\0")
    except UnicodeDecodeError as error:
        if error.encoding == "utf-8":
            return data.decode("cp1252", "replace")  # as Excel saves on Windows
        return decoded(data, "replace")  # UTF-16 with a broken character


def _name(typed: str) -> str:
    return re.sub(r"[\s_-]+", "_", typed.strip().strip("\ufeff#\"' ").lower())


def _known(names: list[str], place: str) -> list[str]:
    names = list(map(_name, names))
    for name in COLUMNS:
        if names.count(name) > 1:
            raise ValueError(f"{place} has the column {name} twice")
    return names


def _lines(text: str) -> Iterator[Row]:
    lines = io.StringIO(text, newline=None).readlines()
    start, separator = _header(lines)
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
    names = _known(next(reader), f"line {start + 1}")
    for cells in reader:
        place, cells = f"line {start + reader.line_num}", [cell.strip() for cell in cells]
        if not any(cells) or cells[0].startswith("#") or list(map(_name, cells)) == names:
            continue
        if any(cells[len(names) :]):
            hint = " A decimal comma needs quotes, or semicolons between cells."
            raise ValueError(f"{place} has more cells than the header.{hint * (separator == ',')}")
        named = zip_longest(names, cells, fillvalue="")
        yield Row(place, {name: cell for name, cell in named if name in COLUMNS})


def _header(lines: list[str]) -> tuple[int, str]:
    for start, line in enumerate(lines[:LINES_BEFORE_THE_HEADER]):
        for separator in ",;\t|":
            names = set(map(_name, line.split(separator)))
            if "board" in names and names.intersection(CLAIMS):
                return start, separator
    raise ValueError(f"it has no header with `board` and one of {', '.join(CLAIMS)}")


def _objects(text: str) -> Iterator[Row]:
    class Members(list[tuple[str, Any]]):
        """An object, with any key that it has twice."""

    # Numbers stay as typed, since a decimal is judged to its digits.
    found: Any = json.loads(
        text, parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=Members
    )
    rows: list[object] = found if found.__class__ is list else [None]
    for number, row in enumerate(rows, 1):
        if not isinstance(row, Members):
            raise ValueError("a table in JSON is a list of objects")
        names = _known([name for name, _ in row], f"object {number}")
        values = ("" if value is None else str(value).strip() for _, value in row)
        yield Row(
            f"object {number}", {n: v for n, v in zip(names, values, strict=True) if n in COLUMNS}
        )
