"""`bidcheck table`."""

from typing import Any

from .. import files
from ..cross.run import agreed
from ..settings.lookup import settings_for
from ..study.table import as_csv


def run(path: str, given: dict[str, Any]) -> int:
    rules = settings_for(given, audit=False).rules
    files.check_writable(path)
    files.write(path, as_csv(agreed(rules)))
    return 0
