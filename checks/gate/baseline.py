"""The faults that a project has accepted: JSON, with one line for a board and a seat."""

import json
import re
from collections.abc import Generator, Mapping
from contextlib import contextmanager
from pathlib import Path

import msgspec
import numpy as np

from ...solvers.rules import SEATS, Rules, Seat
from ..judge.definition import FAULTY, Grade
from ..model import files
from ..model.errors import Refusal
from ..model.files import File
from ..model.terms import RESULTS, Op, Result, holders
from ..model.text import one_line
from ..settings.model import Settings
from ..settings.rules import flags_between
from ..truth import runs
from ..truth.results import Array
from ..truth.states import States

SCHEMA = 2
LABELS: dict[Op, dict[str, Grade]] = {
    "play": {
        "secures_draw": Grade.SECURES_DRAW,
        "secures_loss": Grade.SECURES_LOSS,
        "forfeits": Grade.FORFEITS,
    },
    "outcome": {"wrong_outcome": Grade.WRONG_CLAIM, "outcome_raised": Grade.FORFEITS},
    "price": {"wrong_price": Grade.WRONG_CLAIM, "price_raised": Grade.FORFEITS},
}
NOT_KNOWN = -1  # among results
AFTER_A_MERGE = (
    "Take one side's file whole (git checkout --ours or --theirs), and then run with "
    "--update-baseline and read what it accepts."
)


class _File(msgspec.Struct, forbid_unknown_fields=True):
    """Each string is runs of stakes or states."""

    schema: int
    rules: Rules
    opening: dict[str, str]  # by start
    findings: dict[str, dict[str, str]]  # by board and seat, then by label
    # For a seat that only whole games have covered: what it got, and the states that it was asked.
    results: dict[str, dict[Result, str]] = {}
    covered: dict[str, str] = {}


class _Head(msgspec.Struct):
    rules: Rules
    counts: object = None


def read_baseline(file: File, settings: Settings, shape: type[files.Stored]) -> files.Stored | None:
    """Of either sort. None if it is yet to be made."""
    if not file.path.exists():
        if not settings.update_baseline:
            raise Refusal(f"there is no baseline {file.name}. Add --update-baseline to make it.")
        return None
    head = files.read_json(file, "baseline", _Head, SCHEMA, AFTER_A_MERGE)
    if flags := flags_between(settings.rules, head.rules):
        raise Refusal(f"the baseline {file.name} was made under other rules: {' '.join(flags)}")
    if (kept := "states" if head.counts is None else "counts") != settings.compare:
        raise Refusal(
            f"the baseline {file.name} keeps {kept}. Pass --compare {kept}, or name another file."
        )
    return files.read_json(file, "baseline", shape, SCHEMA)


class Baseline:
    def __init__(self, file: File, settings: Settings) -> None:
        self.file, self._settings = file, settings
        rules = self._rules = settings.rules
        self._states = States(rules).size
        self._held = read_baseline(file, settings, _File) or _File(SCHEMA, rules, {}, {})
        self._check()

    @staticmethod
    def of(settings: Settings, start: Path) -> "Baseline | None":
        return Baseline(File.at(settings.baseline, start), settings) if settings.baseline else None

    def grades(self, op: Op, seat: Seat, boards: list[str]) -> Array:
        """UNASKED where the run's games may come to a state that the baseline's never did."""
        grades = np.full((len(boards), self._width(op)), Grade.RIGHT, np.uint8)
        if self.compares_results(seat):
            covered = self._covered(seat, boards)
            grades *= covered.any(axis=1, keepdims=True) if op == "price" else covered
        for row, board in enumerate(boards):
            for label, states in self._held.findings.get(f"{board} {seat}", {}).items():
                for span in runs.read(states, self._width(op)) if label in LABELS[op] else ():
                    grades[row, span] = LABELS[op][label]
        return grades

    def opening(self, seat: Seat, token: Seat | None) -> Array:
        """By stake."""
        return runs.mask_of(self._held.opening.get(_start(seat, token), ""), self._rules.pot + 1)

    def results(self, seat: Seat, token: Seat | None) -> Array:
        """By stake: what the engine got against the best opponent, or NOT_KNOWN."""
        results = np.full(self._rules.pot + 1, NOT_KNOWN)
        for result, stakes in self._held.results.get(_start(seat, token), {}).items():
            results[runs.mask_of(stakes, len(results))] = RESULTS.index(result)
        return results

    def compares_results(self, seat: Seat) -> bool:
        """Whether this run plays whole games, and only from starts whose results are held."""
        settings = self._settings
        stakes = slice(None) if settings.stake is None else settings.stake
        return settings.scope == "games" and all(
            np.all(self.results(seat, token)[stakes] != NOT_KNOWN)
            for token in holders(self._rules, settings.token)
        )

    def ops_with_findings(self) -> list[Op]:
        labels = {label for line in self._held.findings.values() for label in line}
        return [op for op in LABELS if labels & LABELS[op].keys()]

    @contextmanager
    def updating(self) -> Generator["Baseline"]:
        """The file as it is now, which another update may have changed, to note things in."""
        with files.locked(self.file):
            latest = Baseline(self.file, self._settings)
            for seat in self._settings.seats:
                latest._note_scope(seat)
            yield latest
            latest._save()

    def note(self, op: Op, seat: Seat, boards: list[str], grades: Array) -> None:
        """Take the new grades of the states that were asked, and keep the rest."""
        before = self.grades(op, seat, boards)
        after = np.where(grades == Grade.UNASKED, before, grades)
        changed = (after != before) & (np.maximum(after, before) >= FAULTY)
        for row in np.flatnonzero(changed.any(axis=1)).tolist():
            name = f"{boards[row]} {seat}"
            spelt = {label: runs.spell(after[row] == grade) for label, grade in LABELS[op].items()}
            line = self._held.findings.get(name, {}) | spelt
            self._held.findings[name] = {label: states for label, states in line.items() if states}
        if op == "play" and self._only_games_covered(seat):
            covered = self._covered(seat, boards) | (grades != Grade.UNASKED)
            for board, states in zip(boards, covered, strict=True):
                self._held.covered[f"{board} {seat}"] = runs.spell(states)

    def note_start(self, seat: Seat, token: Seat | None, beaten: Array, results: Array) -> None:
        """Both are by stake. What is NOT_KNOWN stays as it was."""
        self._held.opening[_start(seat, token)] = runs.spell(beaten)
        if self._only_games_covered(seat):
            results = np.where(results == NOT_KNOWN, self.results(seat, token), results)
            self._held.results[_start(seat, token)] = {
                name: stakes
                for at, name in enumerate(RESULTS)
                if (stakes := runs.spell(results == at))
            }

    def _note_scope(self, seat: Seat) -> None:
        held, scope = self._held, self._settings.scope
        starts = [_start(seat, token) for token in holders(self._rules)]
        if scope == "games" and not held.opening.keys() & starts:
            held.results |= {start: {} for start in starts}
        elif scope == "all" and not self._settings.limit:
            held.results = {start: r for start, r in held.results.items() if start not in starts}
            held.covered = {name: c for name, c in held.covered.items() if name[-1] != seat}

    def _only_games_covered(self, seat: Seat) -> bool:
        return any(start[0] == seat for start in self._held.results)

    def _covered(self, seat: Seat, boards: list[str]) -> Array:
        held = self._held.covered
        return np.stack([runs.mask_of(held.get(f"{b} {seat}", ""), self._states) for b in boards])

    def _save(self) -> None:
        """As version 1 unless it needs more, so that colleagues need not upgrade."""
        held = self._held
        fields = {
            "schema": SCHEMA if held.results else 1,
            "rules": json.dumps(msgspec.to_builtins(held.rules)),
            "opening": json.dumps(held.opening, sort_keys=True),
            "findings": _a_line_each(held.findings),
        }
        if held.results:
            fields |= {"results": _a_line_each(held.results), "covered": _a_line_each(held.covered)}
        lines = ",\n".join(f'  "{name}": {text}' for name, text in fields.items())
        files.write(self.file, f"{{\n{lines}\n}}\n")

    def _width(self, op: Op) -> int:
        return 1 if op == "price" else self._states

    def _check(self) -> None:
        held, name = self._held, f"the baseline {self.file.name}"
        starts = {_start(seat, token) for seat in SEATS for token in holders(self._rules)}
        widths = {label: self._width(op) for op, labels in LABELS.items() for label in labels}
        by_start = [*held.opening.items()]
        by_start += [(start, stakes) for start, r in held.results.items() for stakes in r.values()]
        key = ""
        try:
            for key, stakes in by_start:
                if key not in starts:
                    raise ValueError("it is not a seat")
                runs.mask_of(stakes, self._rules.pot + 1)
            for key in held.findings | held.covered:
                if not re.fullmatch(rf"[XO.]{{{self._rules.cells}}} [XO]", key):
                    raise ValueError("it is not a board and a seat")
                runs.mask_of(held.covered.get(key, ""), self._states)
                for label, states in held.findings.get(key, {}).items():
                    if label not in widths:
                        raise ValueError(f"there is no label {label!r}")
                    runs.read(states, widths[label])
        except ValueError as error:
            raise Refusal(f"{name} is damaged at {one_line(f'{key!r}: {error}')}") from None


def _start(seat: Seat, token: Seat | None) -> str:
    return f"{seat}, token with {token}" if token else seat


def _a_line_each(entries: Mapping[str, object]) -> str:
    lines = [
        f"\n    {json.dumps(name)}: {json.dumps(entry, sort_keys=True)}"
        for name, entry in sorted(entries.items())
        if entry
    ]
    return f"{{{','.join(lines)}\n  }}"
