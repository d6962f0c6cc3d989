"""An audit from a `Settings` record. `import bidcheck` is the shorter way in.

from bidcheck.checks.api import Settings, audit

report = audit(Settings(engine="engine.py", pot=100))
assert report.status == "pass", report.findings[0]
"""

from pathlib import Path

from msgspec.structs import asdict

from .gate.audit import run_audit
from .model.errors import BidcheckError
from .model.record import Report
from .report import notebook as notebook  # it teaches the records to draw themselves
from .settings.caller import Caller
from .settings.model import Settings

__all__ = ["BidcheckError", "Report", "Settings", "audit"]


def audit(settings: Settings | None = None) -> Report:
    """Run the audit and write the reports that the settings name. No settings file is read.

    Raises BidcheckError where the command would exit with 2 and no report.
    """
    given, usual = asdict(settings or Settings()), asdict(Settings())
    # A rule that is left at its default may come from the engine.
    values = {name: value for name, value in given.items() if repr(value) != repr(usual[name])}
    return run_audit(values, Caller(Path.cwd(), raises_interrupts=True))
