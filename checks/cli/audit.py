"""`bidcheck audit`."""

from typing import Any

from ..gate.audit import run_audit
from ..gate.outputs import report_path
from ..model.files import STDOUT
from ..report.layout import show
from ..report.terminal import summary
from ..settings.lookup import settings_for


def run(given: dict[str, Any]) -> int:
    settings = settings_for(given, audit=True)
    report = run_audit(settings, show_progress=True)
    show(summary(report, report_path(settings)), to_stderr=STDOUT in settings.outputs.values())
    return report.exit_code
