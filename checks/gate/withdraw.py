"""An earlier run's reports are withdrawn first, so that one which ends early leaves no verdict."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from ..model.errors import Refusal
from ..model.files import File, check_writable
from ..model.overwriting import is_comparison, is_report, save, sealed
from ..model.text import nearest
from ..settings.lookup import reports_in_settings
from ..settings.model import FORMATS, Format

_NO_VERDICT = "The last run ended before it had a verdict."
WITHDRAWN: dict[Format, str] = {
    "json": f'{{"schema": 1, "status": "incomplete", "verdict": "{_NO_VERDICT}"}}\n',
    "html": f"<!doctype html><title>INCOMPLETE - bidcheck</title><h1>{_NO_VERDICT}</h1>\n",
    "markdown": f"## bidcheck: INCOMPLETE\n\n{_NO_VERDICT}\n",
    "junit": '<?xml version="1.0"?>\n<testsuites name="bidcheck" tests="1" failures="0" errors="1">'
    '<testsuite name="bidcheck" tests="1" failures="0" errors="1">'
    f'<testcase classname="bidcheck.gate" name="verdict" time="0"><error message="{_NO_VERDICT}"/>'
    "</testcase></testsuite></testsuites>\n",
}


def withdraw_reports(values: Mapping[str, object], start: Path) -> None:
    """Those that some settings name. The values need not have been checked."""
    for form, text in WITHDRAWN.items():
        name = values.get(form)
        with suppress(Refusal, ValueError):
            if isinstance(name, str | Path) and is_report(file := File.at(str(name), start)):
                check_writable(file)
                save(file, sealed(text))


def withdraw_comparison(name: object, start: Path) -> None:
    """The JSON of an earlier `bidcheck compare`."""
    with suppress(Refusal, ValueError):
        if isinstance(name, str | Path) and is_comparison(file := File.at(str(name), start)):
            check_writable(file)
            save(file, f'{{"schema": 1, "verdict": "{_NO_VERDICT}"}}\n')


def withdraw_reports_of_a_call(
    words: Sequence[str], prefix: str, start: Path, folders: Sequence[Path] = ()
) -> None:
    """Those that a command line or the settings file names, even if neither can be parsed.

    The options begin with `prefix`.
    """
    withdraw_reports(reports_in_settings(start, folders) | outputs_named(words, prefix), start)


def outputs_named(words: Sequence[str], prefix: str) -> dict[str, str]:
    values: dict[str, str] = {}
    for word, following in pairwise([*words, ""]):
        option, equals, value = word.partition("=")
        form = option.startswith(prefix) and _format_meant(re.sub(r"^--(bid\w*-)?", "", option))
        if form and (name := value if equals else following):
            values[form] = name
    return values


def _format_meant(typed: str) -> str | None:
    """By an option's name, which may be misspelt or cut short."""
    begun = (form for form in FORMATS if typed[1:] and form.startswith(typed))
    return nearest(typed, FORMATS, likeness=0.75) or next(begun, None)
