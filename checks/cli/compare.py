"""`bidcheck compare`."""

from pathlib import Path
from typing import Any

from ..gate.compare import run_comparison
from ..model.files import STDOUT
from ..report.layout import show
from ..report.terminal import comparison_summary
from ..settings.caller import Caller
from ..settings.lookup import named_in_settings, values_for
from ..settings.options import SHARED_WITH_COMPARE


def run(old: str, new: str, json_path: str | None, **given: Any) -> int:
    values = values_for(given | {"json": json_path}, also=SHARED_WITH_COMPARE)
    caller = Caller(Path.cwd(), shows_progress=True, in_use=named_in_settings())
    comparison = run_comparison(old, new, values, caller)
    show(comparison_summary(comparison), to_stderr=json_path == STDOUT)
    return comparison.exit_code
