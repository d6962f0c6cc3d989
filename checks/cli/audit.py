"""`bidcheck audit`."""

from pathlib import Path
from typing import Any

from ..gate.audit import run_audit
from ..gate.outputs import withdraw_earlier_reports
from ..model.files import STDOUT
from ..model.progress import to_stderr
from ..report.layout import show
from ..report.terminal import summary
from ..settings.caller import Caller
from ..settings.lookup import merged, stored_settings
from ..settings.model import FORMATS


def run(**given: Any) -> int:
    withdraw_earlier_reports(given, Path.cwd())  # even if the settings file cannot be read
    values = merged(stored_settings(), given)
    report = run_audit(values, Caller(Path.cwd(), shows_progress=True, notify=to_stderr))
    show(summary(report), to_stderr=STDOUT in map(values.get, FORMATS))
    return report.exit_code
