"""A command's text, and its JSON if that is asked for."""

from .. import files
from ..report.layout import show


def deliver(lines: list[str], as_json: str, json_path: str | None) -> None:
    if json_path:
        files.write(json_path, as_json + "\n")
    if json_path != files.STDOUT:
        show(lines)
