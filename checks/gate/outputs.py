"""Where the reports go."""

import importlib
import shlex
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from ..model import files
from ..model.errors import Refusal
from ..model.files import File
from ..model.overwriting import check_output, is_report
from ..model.record import Report
from ..settings.caller import Caller
from ..settings.model import FORMATS, Format, Settings

# `replay` can take a report, so one with findings is kept here unless --json puts it in a file.
LAST_REPORT = ".bidcheck/report.json"
_NO_VERDICT = "The last run ended before it had a verdict."
_WITHDRAWN: dict[Format, str] = {
    "json": f'{{"schema": 1, "status": "incomplete", "verdict": "{_NO_VERDICT}"}}\n',
    "html": f"<!doctype html><title>INCOMPLETE - bidcheck</title><h1>{_NO_VERDICT}</h1>\n",
    "markdown": f"## bidcheck: INCOMPLETE\n\n{_NO_VERDICT}\n",
    "junit": '<?xml version="1.0"?>\n<testsuites name="bidcheck" tests="1" failures="0" errors="1">'
    '<testsuite name="bidcheck" tests="1" failures="0" errors="1">'
    f'<testcase classname="bidcheck.gate" name="verdict" time="0"><error message="{_NO_VERDICT}"/>'
    "</testcase></testsuite></testsuites>\n",
}


def withdraw_earlier_reports(values: Mapping[str, object], start: Path) -> None:
    """Before anything can go wrong, so that a run that ends early leaves no old verdict behind."""
    for form, text in _WITHDRAWN.items():
        name = values.get(form)
        with suppress(Refusal, ValueError):
            if isinstance(name, str | Path) and is_report(file := File.at(str(name), start)):
                files.check_writable(file)
                files.write(file, text)


class Outputs:
    def __init__(self, settings: Settings, caller: Caller) -> None:
        start = caller.start
        self._files: dict[Format, File] = {
            form: File.at(name, start) for form in FORMATS if (name := getattr(settings, form))
        }
        in_a_file = settings.json and settings.json != files.STDOUT
        self._kept = File.at(LAST_REPORT, start) if caller.keeps_report and not in_a_file else None
        self._check(settings, start)

    def _check(self, settings: Settings, start: Path) -> None:
        """Refuse, before any work, a place that cannot be written or must not be."""
        in_use = list(engine_files(settings, start))
        if settings.baseline:
            baseline = File.at(settings.baseline, start)
            if baseline.is_appended_to or baseline.is_same(start / LAST_REPORT):
                raise Refusal(f"a baseline cannot be kept in {baseline.name}. Name another file.")
            if settings.update_baseline:
                files.check_writable(baseline)
            in_use.append(("the baseline", baseline.path))
        taken: dict[Format, File] = {}
        for form, file in self._files.items():
            check_output(file, in_use)
            for other, its in taken.items():
                if file.is_same(its.path):
                    raise Refusal(f"--{form} and --{other} cannot both be {file.name}")
            taken[form] = file

    def write(self, report: Report) -> None:
        refusals: list[str] = []
        for form, file in self._files.items():
            try:
                files.write(file, _render(report, form))
            except Refusal as refusal:  # the other reports may still be saved
                refusals.append(str(refusal))
        if self._kept and report.findings:
            with suppress(OSError, Refusal):  # a read-only folder is no reason to lose the verdict
                _keep(self._kept, _render(report, "json"))
        if refusals:
            raise Refusal("; ".join(refusals))


def _render(report: Report, form: Format) -> str:
    if form == "json":
        return msgspec.json.format(msgspec.json.encode(report), indent=2).decode() + "\n"
    module = importlib.import_module(f"..report.{form}", __package__)  # each is slow to import
    return module.render(report)


def _keep(file: File, text: str) -> None:
    with suppress(FileExistsError):
        file.path.parent.mkdir()
        file.path.with_name(".gitignore").write_text("*\n")
    check_output(file)
    files.write(file, text)


def engine_files(settings: Settings, start: Path) -> Iterator[tuple[str, Path]]:
    """The engine, or any word of its command that may be a file."""
    folder = start / (settings.folder or "")
    if settings.engine:
        yield "the engine", folder / settings.engine
    with suppress(ValueError):
        words = (folder / word.rpartition("=")[2] for word in shlex.split(settings.cmd or ""))
        yield from (("part of the engine's command", word) for word in words)
