"""`bidcheck audit`."""

import sys
from typing import Any

from ..files import STDOUT
from ..gate.audit import run_audit
from ..report.layout import show
from ..report.outputs import report_path
from ..report.terminal import summary
from ..settings.lookup import settings_for


def run(given: dict[str, Any]) -> int:
    settings = settings_for(given, audit=True)
    report = run_audit(settings, show_progress=True)
    stream = sys.stderr if STDOUT in settings.outputs.values() else sys.stdout
    show(summary(report, report_path(settings)), stream)
    return report.exit_code
