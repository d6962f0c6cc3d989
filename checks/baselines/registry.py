"""Which kind of baseline goes with which settings."""

from pathlib import Path
from typing import Any

from msgspec import Raw

from ..model import files
from ..model.errors import Refusal
from ..model.terms import Compare
from ..sources.source import Source
from .baseline import AFTER_A_MERGE, SCHEMA, Baseline
from .cells import CellBaseline
from .counts import CountBaseline
from .states import StateBaseline
from .strength import StrengthBaseline

BY_COMPARE: dict[Compare, type[Baseline[Any]]] = {
    "states": StateBaseline,
    "counts": CountBaseline,
    "strength": StrengthBaseline,
}


def open_baseline(name: str, start: Path, source: Source) -> Baseline[Any]:
    file = files.File.at(name, start)
    kind = CellBaseline if source.settings.is_table else BY_COMPARE[source.settings.compare]
    if file.path.exists():
        fields = files.read_json(file, "baseline", dict[str, Raw], SCHEMA, AFTER_A_MERGE)
        for other in (CellBaseline, *BY_COMPARE.values()):
            if other is not kind and other.empty.keys() <= fields.keys():
                advice = (
                    "is not a table's. Audit its engine" if kind is CellBaseline else other.advice
                )
                raise Refusal(f"the baseline {name} {advice}, or name another file.")
    return kind(file, source)
