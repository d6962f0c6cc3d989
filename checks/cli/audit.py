"""`bidcheck audit`."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from ..gate.audit import run_audit
from ..model.files import STDOUT
from ..model.progress import to_stderr
from ..report.layout import show
from ..report.terminal import summary
from ..settings.caller import Caller
from ..settings.lookup import merged, named_in_settings, stored_settings, tell_of_unread_settings
from ..settings.model import FORMATS


def run(**given: Any) -> int:
    values = merged(stored_settings(), given)
    tell_of_unread_settings(to_stderr, Path.cwd())
    caller = Caller(Path.cwd(), shows_progress=True, notify=to_stderr, in_use=named_in_settings())
    report = run_audit(values, caller)
    with suppress(KeyboardInterrupt):  # the reports are written, and the exit code must fit them
        show(summary(report), to_stderr=STDOUT in map(values.get, FORMATS))
    return report.exit_code
