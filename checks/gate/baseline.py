"""The faults that a project has accepted: JSON, with one line for a board and a seat."""

import json
import re
from pathlib import Path

import msgspec
import numpy as np

from ...solvers.rules import SEATS, Rules, Seat
from ..judge.definition import FAULTY, Grade
from ..model import files
from ..model.errors import Refusal
from ..model.terms import Op, holders
from ..model.text import one_line
from ..settings.model import Settings
from ..settings.rules import flags_between
from ..truth import runs
from ..truth.results import Array
from ..truth.states import States

SCHEMA = 1
LABELS: dict[Op, dict[str, Grade]] = {
    "play": {
        "secures_draw": Grade.SECURES_DRAW,
        "secures_loss": Grade.SECURES_LOSS,
        "forfeits": Grade.FORFEITS,
    },
    "outcome": {"wrong_outcome": Grade.WRONG_CLAIM, "outcome_raised": Grade.FORFEITS},
    "price": {"wrong_price": Grade.WRONG_CLAIM, "price_raised": Grade.FORFEITS},
}
Line = dict[str, str]  # for each label, its states as runs


class _File(msgspec.Struct, forbid_unknown_fields=True):
    schema: int
    rules: Rules
    opening: dict[str, str]
    findings: dict[str, Line]


class Baseline:
    """Reads give what the file holds. What is noted changes the file only in `save`."""

    def __init__(self, path: str, rules: Rules, *, updating: bool) -> None:
        self.path, self._rules = path, rules
        self._states = States(rules).size
        self._file = _File(SCHEMA, rules, {}, {})
        if Path(path).exists():
            self._file = files.read_json(path, "baseline", _File, SCHEMA)
            self._check()
        elif not updating:
            raise Refusal(f"there is no baseline {path}. Add --update-baseline to make it.")
        self._opening = dict(self._file.opening)
        self._findings = dict(self._file.findings)

    @staticmethod
    def of(settings: Settings) -> "Baseline | None":
        if not settings.baseline:
            return None
        return Baseline(settings.baseline, settings.rules, updating=settings.update_baseline)

    def grades(self, op: Op, seat: Seat, boards: list[str]) -> Array:
        grades = np.full((len(boards), self._width(op)), Grade.RIGHT, np.uint8)
        for row, board in enumerate(boards):
            for label, states in self._file.findings.get(f"{board} {seat}", {}).items():
                for span in runs.read(states, self._width(op)) if label in LABELS[op] else ():
                    grades[row, span] = LABELS[op][label]
        return grades

    def opening(self, seat: Seat, token: Seat | None) -> Array:
        """By stake."""
        return runs.mask_of(self._file.opening.get(_start(seat, token), ""), self._rules.pot + 1)

    def note(self, op: Op, seat: Seat, boards: list[str], grades: Array) -> None:
        """Take the new grades of the states that were asked, and keep the rest."""
        before = self.grades(op, seat, boards)
        after = np.where(grades == Grade.UNASKED, before, grades)
        for row in np.flatnonzero(
            ((after != before) & (np.maximum(after, before) >= FAULTY)).any(axis=1)
        ).tolist():
            name = f"{boards[row]} {seat}"
            spelt = {label: runs.spell(after[row] == grade) for label, grade in LABELS[op].items()}
            line = self._findings.get(name, {}) | spelt
            self._findings[name] = {label: states for label, states in line.items() if states}

    def note_opening(self, seat: Seat, token: Seat | None, stakes: Array) -> None:
        self._opening[_start(seat, token)] = runs.spell(stakes)

    def save(self) -> None:
        lines = [
            f"\n    {json.dumps(name)}: {json.dumps(line, sort_keys=True)}"
            for name, line in sorted(self._findings.items())
            if line
        ]
        files.write(
            self.path,
            f'{{\n  "schema": {SCHEMA},\n'
            f'  "rules": {json.dumps(msgspec.to_builtins(self._file.rules))},\n'
            f'  "opening": {json.dumps(self._opening, sort_keys=True)},\n'
            f'  "findings": {{{",".join(lines)}\n  }}\n}}\n',
        )

    def _width(self, op: Op) -> int:
        return 1 if op == "price" else self._states

    def _check(self) -> None:
        if flags := flags_between(self._rules, self._file.rules):
            raise Refusal(f"the baseline {self.path} was made under other rules: {' '.join(flags)}")
        starts = {_start(seat, token) for seat in SEATS for token in holders(self._rules)}
        widths = {label: self._width(op) for op, labels in LABELS.items() for label in labels}
        name = ""
        try:
            for name, stakes in self._file.opening.items():
                if name not in starts:
                    raise ValueError("it is not a seat")
                runs.mask_of(stakes, self._rules.pot + 1)
            for name, line in self._file.findings.items():
                if not re.fullmatch(rf"[XO.]{{{self._rules.cells}}} [XO]", name):
                    raise ValueError("it is not a board and a seat")
                for label, states in line.items():
                    if label not in widths:
                        raise ValueError(f"there is no label {label!r}")
                    runs.read(states, widths[label])
        except ValueError as error:
            where = one_line(f"{name!r}: {error}")
            raise Refusal(f"the baseline {self.path} is damaged at {where}") from None


def _start(seat: Seat, token: Seat | None) -> str:
    return f"{seat}, token with {token}" if token else seat
