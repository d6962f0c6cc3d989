"""What every kind of baseline has in common: its file, its coverage, and how it is used."""

import json
from abc import ABC, abstractmethod
from typing import Any, ClassVar, Generic, TypeVar

import msgspec

from ...solvers.rules import SEATS, Rules, Seat
from ..ask.answers import Answer
from ..judge.causes import Cause
from ..judge.log import Log
from ..model import files
from ..model.coverage import Coverage
from ..model.errors import Refusal
from ..model.record import BaselineResult, Report
from ..model.text import listed, visible
from ..proof.opening import Openings
from ..settings.rules import flags_between
from ..sources.source import Source

SCHEMA = 3
AFTER_A_MERGE = (
    "Take one side's file whole (git checkout --ours or --theirs), and then run with "
    "--update-baseline and read what it accepts."
)
EXCUSED = "None of that is of a kind that fails this gate."
FIXED_MORE = (
    " It fixed more than it broke: {}. To learn whether it plays better on the whole, run "
    "bidcheck compare OLD NEW, or gate it with --compare strength."
)


class BaselineFile(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """The fields of every baseline's file. Each kind adds its own."""

    schema: int
    rules: Rules
    coverage: list[Coverage] = []  # of the runs that updated it. Versions 1 and 2 have none.


Shape = TypeVar("Shape", bound=BaselineFile)


class Baseline(ABC, Generic[Shape]):
    shape: type[Shape]
    empty: ClassVar[dict[str, Any]]  # its own fields in a new file. They tell the kinds apart.
    advice: ClassVar[str]  # for a run that wants another kind

    def __init__(self, file: files.File, source: Source) -> None:
        """Refuses a file that is damaged, or that cannot be compared with this run."""
        self._file, self._source, self._name = file, source, visible(file.name)
        self._settings, self._run = source.settings, source.coverage
        self._stored = self._read()
        source.asks_as_version_2 = self._is_of_version_2()
        if not self._settings.update_baseline:
            self._check_ops()
            for seat in self._run.seats:
                self._check_questions(seat)

    def _check_ops(self) -> None:
        file, source = self._file, self._source
        covered = {op: None for run in self._stored.coverage for op in run.questions}
        if lost := [f"`{op}`" for op in covered if op not in source.ops]:  # would pass unjudged
            raise Refusal(
                f"the baseline {file.name} covers {listed(lost)}, and {source.name} now has no "
                "such answers. Bring them back, or add --update-baseline to go on without them."
            )
        if covered and "play" in {*source.ops} - {*covered}:
            raise Refusal(
                f"the baseline {file.name} is a solver's, and covers finished boards. "
                f"{source.name} now has `play`, so it is not asked about those. Add "
                "--update-baseline to go on without them."
            )

    @property
    def needs_a_sample(self) -> bool:
        """Whether the engine's strength must be sampled even if it could be exact."""
        return False

    def mark(self, log: Log) -> None:
        """Tell the log which of its faults are known, if this kind keeps single faults."""

    def mark_as_after_an_update(self, log: Log) -> bool:
        """The same, as if all of its faults had been accepted. False if nothing is marked."""
        return False

    def has_accepted(self, seat: Seat, forfeit: Cause) -> bool:
        """Whether it holds illegal decisions, or errors in that kind of question, for the seat."""
        return False

    def contradicts(self, answer: Answer) -> bool:
        """Whether it holds a better answer to that question than this faulty one."""
        return False

    @abstractmethod
    def compare(self, report: Report, log: Log, openings: Openings) -> BaselineResult | None:
        """None if the run is too incomplete to be compared."""

    def update(self, log: Log, openings: Openings) -> None:
        """Accept what the run found, and keep what it did not cover."""
        with files.locked(self._file):
            self._stored = stored = self._read()  # another update may have come first
            stored.coverage, stored.schema = self._coverage_with_this_run(), SCHEMA
            for run in stored.coverage:
                run.questions = [op for op in self._source.ops if op in run.questions]
            self._accept(log, openings)
            files.write(self._file, _laid_out(msgspec.to_builtins(stored)))

    def _is_of_version_2(self) -> bool:
        """Or earlier, in whole or in part. Such a file does not say what it asked."""
        return any(run.seed is None for run in self._stored.coverage)

    def _refuse(self, result: BaselineResult, reason: str, way_out: str) -> BaselineResult:
        name, result.refused = self._source.name, way_out
        result.summary.append(f"{result.path} is refused: {way_out}")
        result.verdict = f"{name} did not pass the gate: {reason}, so its baseline is refused."
        return result

    def _check_questions(self, seat: Seat) -> None:
        """Totals can be compared only with totals of the very same questions."""
        name = f"the baseline {self._file.name}"
        if not self._asked(seat):
            raise Refusal(f"{name} has no counts for {seat}. Add --update-baseline.")
        if other := self._other_options(seat):
            raise Refusal(
                f"{name} counted other questions: {', '.join(other)}. Ask those again, or add "
                "--update-baseline to count these."
            )

    def _other_options(self, seat: Seat) -> list[str]:
        """Those options of the seat's totals that this run does not share, in words."""
        then, now = self._asked(seat) or {}, _deciding(self._run)
        return [
            f"{option} {'not set' if value is None else value}"
            for option, value in ({"limit": None} | then).items()
            if now.get(option) != value
        ]

    def _asked(self, seat: Seat) -> dict[str, object] | None:
        """The options with which the seat's totals were made, if the file has any."""
        return (run := self._last_run(seat)) and _deciding(run)

    def _last_run(self, *seats: Seat) -> Coverage | None:
        """The last update with one of those seats."""
        return next((run for run in self._stored.coverage[::-1] if {*run.seats} & {*seats}), None)

    def _coverage_with_this_run(self) -> list[Coverage]:
        """A seat's totals are those of the last run in the list that has the seat."""
        others = set(SEATS) - set(self._run.seats)
        kept = [run for run in self._stored.coverage if others & set(run.seats)]
        return [*kept[-1:], self._run]

    @abstractmethod
    def _accept(self, log: Log, openings: Openings) -> None: ...

    def _opened(self, stored: Shape) -> Shape:
        """Refuses what is damaged, and brings a file of an older version up to date."""
        return stored

    def _read(self) -> Shape:
        name, rules = self._file.name, self._settings.rules
        if not self._file.path.exists():
            if self._settings.update_baseline:
                return msgspec.convert({"schema": SCHEMA, "rules": rules} | self.empty, self.shape)
            raise Refusal(f"there is no baseline {name}. Add --update-baseline to make it.")
        stored = files.read_json(self._file, "baseline", self.shape, SCHEMA, AFTER_A_MERGE)
        if flags := flags_between(rules, stored.rules):
            raise Refusal(f"the baseline {name} was made under other rules: {' '.join(flags)}")
        if stored.schema == SCHEMA and not stored.coverage:
            raise Refusal(f"the baseline {name} is damaged: it has no coverage")
        stored = self._opened(stored)
        if stored.schema < SCHEMA:
            # An old file does not say which kinds of question it asked, so it covers today's too.
            for run in stored.coverage:
                run.questions += self._source.ops
        return stored


def _deciding(run: Coverage) -> dict[str, object]:
    """The options that decide which questions a seat is asked."""
    names = ["scope", "limit"]
    names += ["games", "stake", "token", "seat"] if run.games or run.follows_games else []
    names += ["seed", "seat"] if run.limit else []
    return {name: run.options[name] for name in names} | {"repeat": run.repeat}


def _laid_out(fields: dict[str, Any]) -> str:
    """JSON with a line for each entry, so that a change is a small diff."""

    def laid_out(name: str, value: Any) -> str:
        if name in ("rules", "opening") or isinstance(value, int | float | str):
            return json.dumps(value, sort_keys=name == "opening")
        if not hasattr(value, "items"):
            return "[" + ",".join(f"\n    {json.dumps(entry)}" for entry in value) + "\n  ]"
        entries = (
            f'\n    "{key}": {json.dumps(value[key], sort_keys=True)}' for key in sorted(value)
        )
        return "{" + ",".join(entries) + "\n  }"

    lines = (f'\n  "{name}": {laid_out(name, value)}' for name, value in fields.items())
    return "{" + ",".join(lines) + "\n}\n"
