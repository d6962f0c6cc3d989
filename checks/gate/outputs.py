"""Where the reports go."""

import importlib
from contextlib import suppress

import msgspec

from ..model import files
from ..model.errors import Refusal
from ..model.files import File
from ..model.overwriting import back_up, check_output, save, sealed
from ..model.record import Report
from ..model.text import storable
from ..settings.caller import Caller
from ..settings.lookup import engine_files
from ..settings.model import FORMATS, Format, Settings

# `replay` can take a report, so one with findings is kept here unless --json puts it in a file.
LAST_REPORT = ".bidcheck/report.json"


class Outputs:
    def __init__(self, settings: Settings, caller: Caller) -> None:
        start = caller.start
        self._files: dict[Format, File] = {
            form: File.at(name, start) for form in FORMATS if (name := getattr(settings, form))
        }
        kept, in_a_file = File.at(LAST_REPORT, start), settings.json not in (None, files.STDOUT)
        is_taken = any(map(kept.is_same_as, self._files.values()))
        self._kept = kept if caller.keeps_report and not (in_a_file or is_taken) else None
        self._check(settings, caller)

    def _check(self, settings: Settings, caller: Caller) -> None:
        """Refuse, before any work, a place that cannot be written or must not be."""
        start = caller.start
        in_use = [*engine_files(settings, start), *caller.in_use]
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
                if file.is_same_as(its):
                    raise Refusal(f"--{form} and --{other} cannot both be {file.name}")
            taken[form] = file

    def write(self, report: Report) -> None:
        refusals: dict[Format, str] = {}  # after one, the other reports may still be saved
        for form, file in self._files.items():  # first, so that every report can name the copies
            try:
                if file.name not in report.backups and (
                    copy := back_up(file, self._files.values())
                ):
                    report.backups[storable(file.name)] = storable(copy)
            except Refusal as refusal:
                refusals[form] = str(refusal)
        for form, file in self._files.items():
            try:
                if form not in refusals:
                    files.write(file, _render(report, form))
            except Refusal as refusal:
                refusals[form] = str(refusal)
        if self._kept and report.findings:
            with suppress(OSError, Refusal):  # a read-only folder is no reason to lose the verdict
                _keep(self._kept, _render(report, "json"))
        if refusals:
            raise Refusal("; ".join(refusals.values()))


def _render(report: Report, form: Format) -> str:
    if form == "json":
        return msgspec.json.format(msgspec.json.encode(report), indent=2).decode() + "\n"
    module = importlib.import_module(f"..report.{form}", __package__)  # each is slow to import
    return sealed(module.render(report))


def _keep(file: File, text: str) -> None:
    with suppress(FileExistsError):
        file.path.parent.mkdir()
        file.path.with_name(".gitignore").write_bytes(b"*\n")
    check_output(file)
    save(file, text)
