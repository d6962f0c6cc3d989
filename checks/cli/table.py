"""`bidcheck table`."""

from typing import Any

from ..cross.run import agreed
from ..model import files
from ..model.overwriting import check_output
from ..play.table import as_csv
from ..settings.lookup import settings_for


def run(path: str, given: dict[str, Any]) -> int:
    rules = settings_for(given).rules
    check_output(file := files.File.at(path))
    files.write(file, as_csv(agreed(rules)))
    return 0
