"""The rows of a CSV file. A line that is no row is named, and refused if it looks like a claim."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import pairwise

from ...solvers.rules import Rules
from ..model.boards import looks_like_a_board
from ..model.record import LeftOut
from ..model.text import one_line
from .columns import CLAIMS, COLUMNS, name_of, nearest_claim, read_header
from .numbers import read_number

SEPARATORS = ",;\t|"
LINES_BEFORE_THE_HEADER = 50
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]|#N/A")

Line = tuple[str, list[str]]  # a place, such as "line 7", and its cells


def read_csv(text: str, rules: Rules, left_out: LeftOut) -> tuple[list[str], list[Line]]:
    """The header as it was typed, and the rows, each with a cell for every column."""
    lines = io.StringIO(text, newline=None).readlines()
    start, separator = _find_header(lines)
    for number, title in enumerate(lines[:start], 1):
        if _looks_like_a_row(title, separator, rules):
            raise ValueError(f"line {number} holds a board, and is above the header. Move it down.")
        if title.strip(f"{separator} \n\"'"):
            left_out.setdefault("not_a_row", []).append(f"line {number}")

    (place, header), *records = _records(lines, start, separator, rules)
    names, rows = read_header(header, place), list[Line]()
    for place, cells in records:
        if not any(cells):
            continue
        if _is_comment(cells, names, rules) or list(map(name_of, cells)) == names:
            left_out.setdefault("not_a_row", []).append(place)
            continue
        if cells[0].startswith("#") and names[0] == "board":
            raise ValueError(
                f"{place} starts with '{one_line(cells[0], 30)}', but looks like a row and not a "
                "comment. Mend it, or remove it."
            )
        _check_length(cells, names, place, separator)
        rows.append((place, (cells + [""] * len(names))[: len(names)]))
    return header, rows


def _find_header(lines: list[str]) -> tuple[int, str]:
    """Its place and its separator. A misspelt one is found too, so that it can be told why not."""
    for is_claim in (CLAIMS.__contains__, nearest_claim):
        for start, line in enumerate(lines[:LINES_BEFORE_THE_HEADER]):
            for separator in SEPARATORS:
                names = list(map(name_of, line.split(separator)))
                if "board" in names and any(map(is_claim, names)):
                    return start, separator
    raise ValueError(f"it has no header with `board` and one of {', '.join(CLAIMS)}")


def _records(lines: list[str], start: int, separator: str, rules: Rules) -> Iterator[Line]:
    # Strict mode takes no spaces after a closing quote, as a table with aligned columns has them.
    trimmed = (re.sub(f'" +(?=[{separator}]|$)', '"', line) for line in lines[start:])
    reader = csv.reader(trimmed, delimiter=separator, skipinitialspace=True, strict=True)
    place = f"line {start + 1}"
    try:
        for cells in reader:
            quoted = (line for cell in cells if "\n" in cell for line in cell.split("\n"))
            if any(_looks_like_a_row(line, separator, rules) for line in quoted):
                raise ValueError(
                    f"{place} opens a quote that takes in the rows as far as line "
                    f"{start + reader.line_num}. Close it, or remove it."
                )
            yield place, [cell.strip() for cell in cells]
            place = f"line {start + reader.line_num + 1}"
    except csv.Error as error:
        raise ValueError(
            f"{place} has a quote that does not close at the end of its cell, or a cell that is "
            f"too long ({error})"
        ) from None


def _looks_like_a_row(line: str, separator: str, rules: Rules) -> bool:
    """One of several cells is a board, or a board in its words has a number after it."""

    def is_board(text: str) -> bool:
        return looks_like_a_board(text.strip("#\"' \n"), rules)

    cells, words = re.split(f"[,;\t{separator}]", line), re.findall(r"[^\s,;:=\"']+", line)
    has_a_claim = any(is_board(word) and read_number(after) for word, after in pairwise(words))
    return has_a_claim or (len(cells) > 1 and any(map(is_board, cells)))


def _is_comment(cells: list[str], names: list[str], rules: Rules) -> bool:
    """It starts with #, and has neither a board nor a number where a claim would be."""
    return (
        cells[0].startswith("#")
        and not _SPREADSHEET_ERROR.fullmatch(cells[0])
        and not _looks_like_a_row(",".join(cells), ",", rules)
        and not any(
            name in CLAIMS and read_number(cell.lstrip("#"))
            for name, cell in zip(names, cells, strict=False)
        )
    )


def _check_length(cells: list[str], names: list[str], place: str, separator: str) -> None:
    """A row may lack its last cells, unless a claim could have slid under another column."""
    if any(cells[len(names) :]):
        hint = " A decimal comma needs quotes, or semicolons between cells."
        raise ValueError(f"{place} has more cells than the header.{hint * (separator == ',')}")
    after_the_board = names[names.index("board") : len(cells)]
    if set(names[len(cells) :]) & set(CLAIMS) and set(after_the_board) - set(COLUMNS):
        raise ValueError(f"{place} has fewer cells than the header, so its claims may be misplaced")
