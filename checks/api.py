"""bidcheck from Python. These names, and the fields of the two records, are the public surface.

from bidcheck.checks.api import Settings, audit

report = audit(Settings(engine="engine.py", pot=100))
assert report.status == "pass", report.findings[0]
"""

from .errors import BidcheckError
from .gate.audit import run_audit
from .report.record import INTERRUPTED, Report
from .settings.model import Settings

__all__ = ["BidcheckError", "Report", "Settings", "audit"]


def audit(settings: Settings | None = None) -> Report:
    """Run the audit and write the reports that the settings name. No settings file is read.

    Raises BidcheckError where the command would exit with 2 and no report.
    """
    report = run_audit(settings or Settings())
    if report.fault and report.fault.reason == INTERRUPTED:
        raise KeyboardInterrupt
    return report
