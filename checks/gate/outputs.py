"""Where the reports go."""

import importlib
from contextlib import suppress
from pathlib import Path

import msgspec

from ..model import files
from ..model.errors import Refusal
from ..model.record import Report
from ..settings.model import Format, Settings

# `replay` needs a report, so one with findings is kept here unless --json puts it in a file.
LAST_REPORT = ".bidcheck/report.json"


def check_outputs(settings: Settings) -> None:
    written = {f"--{name}": path for name, path in settings.outputs.items()}
    taken = {"the engine": settings.engine, "--baseline": settings.baseline}
    if settings.baseline == files.STDOUT:
        raise Refusal("a baseline must be a file")
    if settings.update_baseline and settings.baseline:
        files.check_writable(settings.baseline)
    for option, path in written.items():
        files.check_writable(path)
        for other, other_path in taken.items():
            if other_path and Path(other_path).resolve() == Path(path).resolve():
                raise Refusal(f"{option} and {other} cannot both be {path}")
        taken[option] = path


def report_path(settings: Settings) -> str:
    """The JSON report that the replay commands name."""
    return settings.json if settings.json and settings.json != files.STDOUT else LAST_REPORT


def render(report: Report, form: Format, path: str) -> str:
    if form == "json":
        return msgspec.json.format(msgspec.json.encode(report), indent=2).decode() + "\n"
    module = importlib.import_module(
        f"..report.{form}", __package__
    )  # late, as each is slow to import
    return module.render(report, path)


def write_outputs(report: Report, settings: Settings, *, keep: bool) -> None:
    path = report_path(settings)
    failures: list[str] = []
    for form, target in settings.outputs.items():
        try:
            files.write(target, render(report, form, path))
        except Refusal as refusal:  # the other reports may still be saved
            failures.append(str(refusal))
    if keep and report.findings and path != settings.json:
        with suppress(OSError, Refusal):  # a read-only folder is no reason to lose the verdict
            Path(path).parent.mkdir(exist_ok=True)
            Path(path).with_name(".gitignore").write_text("*\n")
            files.write(path, render(report, "json", path))
    if failures:
        raise Refusal("; ".join(failures))
