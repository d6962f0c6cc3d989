"""`bidcheck audit`."""

from pathlib import Path
from typing import Any

from ..gate.audit import run_audit
from ..gate.outputs import withdraw_earlier_reports
from ..model.files import STDOUT
from ..report.layout import show
from ..report.terminal import summary
from ..settings.lookup import merged, stored_settings


def run(given: dict[str, Any]) -> int:
    withdraw_earlier_reports(given, Path.cwd())  # even if the settings file cannot be read
    audit = run_audit(merged(stored_settings(), given), show_progress=True)
    lines = summary(audit.report)
    show(lines, to_stderr=STDOUT in audit.settings.outputs.values())
    return audit.report.exit_code
