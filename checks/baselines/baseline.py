"""What every kind of baseline has in common: its file, its coverage, and how it is used."""

import json
from abc import ABC, abstractmethod
from typing import Any, ClassVar, Generic, TypeVar

import msgspec

from ...solvers.rules import Rules
from ..judge.known import Known
from ..judge.log import Log
from ..model import files
from ..model.errors import Refusal
from ..model.files import File
from ..model.record import BaselineResult, Coverage, Report
from ..model.text import listed, visible
from ..settings.rules import flags_between
from ..sources.source import Proof, Source
from .coverage import includes

SCHEMA = 3
AFTER_A_MERGE = (
    "Take one side's file whole (git checkout --ours or --theirs), and then run with "
    "--update-baseline and read what it accepts."
)
EXCUSED = "None of that is of a kind that fails this gate."


class Held(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """The fields of every baseline's file. Each kind adds its own."""

    schema: int
    rules: Rules
    coverage: list[Coverage] = []  # of the runs that updated it. Versions 1 and 2 have none.


Shape = TypeVar("Shape", bound=Held)


class Baseline(ABC, Generic[Shape]):
    field: ClassVar[str]  # by which its file is told from the other kinds
    advice: ClassVar[str]  # to a run that wants another kind of file
    shape: type[Shape]

    def __init__(self, file: File, source: Source) -> None:
        """Refuses a file that is damaged, or that cannot be compared with this run."""
        self.file, self._source, self._name = file, source, visible(file.name)
        self._settings, self._run = source.settings, source.coverage
        self._held = self._read()
        if not self._settings.update_baseline:
            self._check_comparable()

    def known(self, log: Log) -> Known | None:
        """What it knows of single answers, if it keeps such."""
        return None

    @abstractmethod
    def compare(self, report: Report, proof: Proof) -> BaselineResult | None:
        """None if the run is too incomplete to be compared."""

    def update(self, proof: Proof) -> None:
        """Accept what the run found, and keep what it did not cover."""
        with files.locked(self.file):
            self._held = held = self._read()  # another update may have come first
            self._accept(proof)
            for run in held.coverage:
                run.questions = [op for op in run.questions if op in self._source.ops]
            held.schema, held.coverage = SCHEMA, self._coverage_with_this_run()
            files.write(self.file, _laid_out(msgspec.to_builtins(held)))

    @abstractmethod
    def _empty(self) -> Shape: ...

    @abstractmethod
    def _opened(self, held: Shape) -> Shape:
        """Refuses what is damaged, and gives a file of version 1 or 2 its coverage."""

    @abstractmethod
    def _accept(self, proof: Proof) -> None: ...

    def _check_comparable(self) -> None:
        """A kind of question that is gone would pass unjudged."""
        covered = {op: None for run in self._held.coverage for op in run.questions}
        if lost := [f"`{op}`" for op in covered if op not in self._source.ops]:
            raise Refusal(
                f"the baseline {self.file.name} covers {listed(lost)}, and {self._source.name} now "
                "has no such answers. Bring them back, or add --update-baseline to go on without."
            )

    def _coverage_with_this_run(self) -> list[Coverage]:
        """No run is listed that another one includes."""
        held, run = self._held.coverage, self._run
        for other in held:
            if includes(other, run, run.seats):
                other.questions += [op for op in run.questions if op not in other.questions]
                return held
        return [other for other in held if not includes(run, other, other.seats)] + [run]

    def _read(self) -> Shape:
        file = self.file
        if not file.path.exists():
            if self._settings.update_baseline:
                return self._empty()
            raise Refusal(f"there is no baseline {file.name}. Add --update-baseline to make it.")
        held = files.read_json(file, "baseline", self.shape, SCHEMA, AFTER_A_MERGE)
        if flags := flags_between(self._settings.rules, held.rules):
            raise Refusal(f"the baseline {file.name} was made under other rules: {' '.join(flags)}")
        if held.schema == SCHEMA and not held.coverage:
            raise Refusal(f"the baseline {file.name} is damaged: it has no coverage")
        return self._opened(held)


def _laid_out(fields: dict[str, Any]) -> str:
    """JSON with a line for each entry, so that a change is a small diff."""

    def laid_out(value: Any) -> str:
        if isinstance(value, list):
            lines, ends = list(map(json.dumps, value)), "[]"  # pyright: ignore[reportUnknownArgumentType]
        else:
            entries = sorted(value.items())
            lines, ends = [f'"{key}": {json.dumps(v, sort_keys=True)}' for key, v in entries], "{}"
        return ends[0] + ",".join(f"\n    {line}" for line in lines) + f"\n  {ends[1]}"

    on_one_line = ("schema", "rules", "opening")
    lines = [
        f'  "{name}": {json.dumps(value) if name in on_one_line else laid_out(value)}'
        for name, value in fields.items()
    ]
    return "{\n" + ",\n".join(lines) + "\n}\n"
