"""`bidcheck table`."""

from typing import Any

from ..cross.run import agreed
from ..model import files
from ..play.table import as_csv
from ..settings.lookup import settings_for


def run(path: str, given: dict[str, Any]) -> int:
    rules = settings_for(given, audit=False).rules
    files.check_writable(path)
    files.write(path, as_csv(agreed(rules)))
    return 0
