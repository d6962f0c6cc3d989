"""The rows of a table's file, CSV or JSON, and what is left out of them."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...solvers.rules import Rules
from ..model.errors import Refusal, refusing
from ..model.files import File, decoded
from ..model.record import LeftOut
from ..model.text import one_line
from .columns import (
    CLAIMS,
    PURSES,
    THRESHOLDS,
    VALUE,
    claim_within,
    known_columns,
    misnamed,
    read_header,
)
from .csv_rows import read_csv
from .numbers import could_be_a_claim, is_empty

MOST_BYTES = 20_000_000


class Row(NamedTuple):
    place: str  # such as "line 7"
    cells: dict[str, str]  # those of the known columns

    @property
    def claims(self) -> list[str]:
        """The columns in which it makes a claim. An empty threshold claims that there is none."""
        present = (column for column in CLAIMS if column in self.cells)
        return [c for c in present if c in THRESHOLDS or not is_empty(self.cells[c])]


def read_rows(file: File, rules: Rules, left_out: LeftOut) -> list[Row]:
    text, rows = _text(file), list[Row]()
    unknown: dict[str, None] = {}  # the columns that are not ours and hold something, in order
    with refusing(file.name, ValueError, RecursionError):
        if file.path.suffix.lower() == ".json":
            records = list(_objects(text))
        else:
            header, lines = read_csv(text, rules, left_out)
            records = [(place, tuple(header), cells) for place, cells in lines]
        names_of: dict[tuple[str, ...], tuple[list[str], tuple[str, ...]]] = {}
        for place, header, cells in records:
            if header not in names_of:
                names = read_header(list(header), place)
                names_of[header] = names, known_columns(names)
            row, (names, known) = Row(place, {}), names_of[header]
            for at, (name, cell) in enumerate(zip(names, cells, strict=True)):
                if name in known and (name not in PURSES or VALUE in names):
                    row.cells[name] = cell
                elif cell:
                    if (claim := claim_within(header[at], known)) and could_be_a_claim(cell):
                        raise misnamed(header[at], claim, place)
                    unknown[header[at] or f"column {at + 1}"] = None
            rows.append(row)
    if unknown:
        left_out["unknown_column"] = [one_line(name, 60) for name in unknown]
    return rows


def _text(file: File) -> str:
    with refusing(f"cannot read the table {file.name}", OSError), file.path.open("rb") as stream:
        data = stream.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise Refusal(f"{file.name} is past the limit of {MOST_BYTES // 10**6} MB for a table")
    if data.startswith(b"PK\x03\x04"):
        raise Refusal(f"{file.name} is a workbook or an archive. Save it as CSV.")
    # A claim is ASCII, so any other byte may stay an escape. The exceptions are two that Excel on
    # Windows puts in by itself: an ellipsis for three dots, and a space that does not break.
    text = decoded(data, "backslashreplace").replace(r"\x85", "...").replace(r"\xa0", " ")
    return text.rstrip("\x1a\0")


def _objects(text: str) -> Iterator[tuple[str, tuple[str, ...], list[str]]]:
    """Each object's place, its keys and its values."""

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
        values = ["" if value is None else str(value).strip() for _, value in row]
        yield f"object {number}", tuple(name for name, _ in row), values
