"""A baseline for an engine that is random: how often each kind of fault occurs in each seat.

The test. Let a and b be the units (decisions, or whole live games) with a fault of some kind, then
and now. If the engine is the same, each unit that differs between the runs is as likely to count
for a as for b, and at most a + b differ. So by Hoeffding's inequality, b - a exceeds
sqrt(19 (a + b)) with a chance below exp(-9.5), which is under 1 in 13,000. A run makes at most 12
such comparisons, so it gives a false alarm less than once in 1,000.
"""

import json
from itertools import count
from pathlib import Path

import msgspec

from ...solvers.rules import Rules, Seat
from ..model import files
from ..model.errors import Refusal
from ..model.files import File
from ..model.record import BaselineResult, Change, Report
from ..model.terms import KINDS, Kind
from ..model.text import visible
from ..settings.model import Settings
from .baseline import SCHEMA, read_baseline

SQUARED_BOUND = 19
NEVER_ANEW: tuple[Kind, ...] = ("illegal", "error")


class Counted(msgspec.Struct, forbid_unknown_fields=True):
    asked: dict[str, int | str | None]  # the options that decide what is asked
    units: int
    faults: dict[Kind, int]


class _File(msgspec.Struct, forbid_unknown_fields=True):
    schema: int
    rules: Rules
    counts: dict[Seat, Counted]


def is_a_rise(before: int, now: int, units: int) -> bool:
    # A unit cannot differ if it is faulty in both runs, or in neither.
    may_differ = min(before + now, 2 * units - before - now) if units else before + now
    return now > before and (now - before) ** 2 > SQUARED_BOUND * may_differ


def least_that_fails(kind: Kind, before: int, units: int) -> int:
    if kind in NEVER_ANEW and not before:
        return 1
    return next(now for now in count(before + 1) if is_a_rise(before, now, units))


class Counts:
    def __init__(self, file: File, settings: Settings) -> None:
        self.file, self._settings = file, settings
        self._held = read_baseline(file, settings, _File) or _File(SCHEMA, settings.rules, {})
        options = ["scope", "repeat", "limit"]
        options += ["games", "stake", "token", "seat"] * (settings.scope == "live")
        options += ["seed", "seat"] * bool(settings.limit)
        self._asked = {name: getattr(settings, name) for name in options}
        for seat in () if settings.update_baseline else settings.seats:
            if seat not in self._held.counts:
                raise Refusal(
                    f"the baseline {file.name} has no counts for {seat}. Add --update-baseline."
                )
            then = self._held.counts[seat].asked
            if other := [
                f"{name} {'not set' if then.get(name) is None else then[name]}"
                for name in then | self._asked
                if self._asked.get(name) != then.get(name)
            ]:
                raise Refusal(
                    f"the baseline {file.name} counted other questions: {', '.join(other)}"
                )

    @staticmethod
    def of(settings: Settings, start: Path) -> "Counts | None":
        return Counts(File.at(settings.baseline, start), settings) if settings.baseline else None

    def compare(self, report: Report, now: dict[Seat, tuple[int, dict[Kind, int]]]) -> None:
        """`now` has each seat's units and faults. A rise makes the findings of its kind worse."""
        assert report.engine is not None
        result = report.baseline = BaselineResult(visible(self.file.name))
        result.unit = "game" if report.scope == "live" else "decision"
        for seat, (units, faults) in now.items():
            held = self._held.counts.get(seat)
            for kind in KINDS if held else ():
                assert held is not None
                before, after = held.faults.get(kind, 0), faults.get(kind, 0)
                limit = units * (result.unit == "game" or kind != "error")  # claims can raise too
                fails_from = least_that_fails(kind, before, limit)
                result.changes.append(Change(seat, kind, before, after, units, fails_from))
                result.fixed += (before - after) * is_a_rise(after, before, limit)
        rises = {(c.seat, c.kind) for c in result.changes if c.now >= c.fails_from}
        for part in (*report.engine.groups, *report.findings):
            part.baseline = "worse" if (part.seat, part.kind) in rises else "known"
        for finding in report.findings:
            if finding.mirror and any(kind == finding.kind for _, kind in rises):
                finding.baseline = "worse"
        report.findings.sort(key=lambda finding: finding.baseline == "known")
        result.worse = sum(g.count for g in report.engine.groups if g.baseline == "worse")
        result.known = sum(report.engine.counts.values()) - result.worse
        if self._settings.update_baseline and not report.fault:
            self._update(now)
            result.updated = True

    def _update(self, now: dict[Seat, tuple[int, dict[Kind, int]]]) -> None:
        with files.locked(self.file):
            held = Counts(self.file, self._settings)._held
            held.counts |= {seat: Counted(self._asked, *counted) for seat, counted in now.items()}
            files.write(self.file, json.dumps(msgspec.to_builtins(held), indent=2) + "\n")
