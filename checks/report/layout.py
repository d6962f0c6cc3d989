"""Text for a terminal: 80 columns, with colour only where it is wanted."""

import os
import sys
import unicodedata
from collections.abc import Iterable
from itertools import zip_longest
from typing import Any

import click

from ..model import files
from ..model.overwriting import save_json
from ..model.shell import can_continue_a_line, quoted
from ..model.text import visible

WIDTH = 80
_LABEL = 13

TextAndJson = tuple[list[str], dict[str, Any]]  # what a command found, as text and for its JSON


def _cells(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)


def fold(text: str, width: int = WIDTH) -> list[str]:
    """Break at spaces where that will do. Unlike textwrap, it counts a wide character twice."""
    lines: list[str] = []
    for rest in visible(text).split("\n"):
        while _cells(rest[: width + 1]) > width:
            fits = next(end for end in range(width, 0, -1) if _cells(rest[:end]) <= width)
            space = rest.rfind(" ", len(rest) - len(rest.lstrip()), fits + 1)
            cut = space if space > 0 else fits
            lines.append(rest[:cut].rstrip())
            rest = rest[cut:].lstrip(" ")
            if rest.startswith("::"):  # GitHub would take the line for a command
                rest = f"\\{rest}"
        lines.append(rest)
    return lines


def hanging(first: str, text: str) -> list[str]:
    lines = fold(text, WIDTH - len(first))
    return [first + lines[0], *(" " * len(first) + line for line in lines[1:])]


def labelled(pairs: Iterable[tuple[str, str]]) -> list[str]:
    return [line for label, text in pairs for line in hanging(label.ljust(_LABEL), text)]


def quoted_output(text: str) -> list[str]:
    """Behind a bar, so that no line of an engine's passes for ours, or for a command to CI."""
    return [f"  | {line}".rstrip() for line in fold(text, WIDTH - 4)]


def error_lines(message: str, quoted: str = "") -> list[str]:
    return hanging("bidcheck: ", message) + (quoted_output(quoted) if quoted else [])


def beside(picture: list[str], sentences: list[str]) -> list[str]:
    margin = max(map(len, picture)) + 7
    text = [line for sentence in sentences for line in fold(sentence, WIDTH - margin)]
    rows = zip_longest(picture, text, fillvalue="")
    return [(f"    {left}".ljust(margin) + right).rstrip() for left, right in rows]


def table(rows: list[list[str]], align: str, indent: int = 2) -> list[str]:
    """`align` has < or > for each column."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        (" " * indent + "  ".join(map("{:{}{}}".format, row, align, widths))).rstrip()
        for row in rows
    ]


def command(words: list[str]) -> list[str]:
    """Broken between words only, so that it can still be pasted."""
    if not words:
        return []
    if not can_continue_a_line():
        return [f"    {command_line(words)}"]
    lines = [f"    {words[0]}"]
    for word in map(quoted, words[1:]):
        if _cells(f"{lines[-1]} {word}") > WIDTH - 2:
            lines[-1] += " \\"
            lines.append("     ")
        lines[-1] += f" {word}"
    return lines


def command_line(words: list[str]) -> str:
    return " ".join(map(quoted, words))


def show(lines: list[str], *, to_stderr: bool = False) -> None:
    stream = sys.stderr if to_stderr else sys.stdout
    colour = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    encoding = stream.encoding or "utf-8"
    text = "\n".join(lines).encode(encoding, "backslashreplace").decode(encoding)
    with files.unless_unread(stream.fileno):
        click.echo(text, stream, color=colour)


def deliver(lines: list[str], record: dict[str, Any], json_file: files.File | None) -> None:
    """A command's text, and its JSON if that is asked for. In the JSON a fraction is a float."""
    if json_file:
        save_json(json_file, record)
    if not json_file or json_file.name != files.STDOUT:
        show(lines)
