"""Which kind of baseline goes with which settings."""

from pathlib import Path
from typing import Any

from msgspec import Raw

from ..model import files
from ..model.errors import Refusal
from ..model.files import File
from ..model.terms import Compare
from ..sources.source import Source
from .baseline import AFTER_A_MERGE, SCHEMA, Baseline
from .cells import Cells
from .counts import Counts
from .states import States

BY_COMPARE: dict[Compare, type[Baseline[Any]]] = {"states": States, "counts": Counts}


def open_baseline(name: str, start: Path, source: Source) -> Baseline[Any]:
    file, settings = File.at(name, start), source.settings
    kind = Cells if settings.is_table else BY_COMPARE[settings.compare]
    if file.path.exists():
        fields = files.read_json(file, "baseline", dict[str, Raw], SCHEMA, AFTER_A_MERGE)
        for other in (Cells, *BY_COMPARE.values()):
            if other is not kind and other.field in fields:
                raise Refusal(f"the baseline {name} {other.advice}, or name another file.")
    return kind(file, source)
