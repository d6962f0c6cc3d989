"""The report as one page that needs nothing else. The templates escape by default."""

import math
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ...solvers.rules import SEATS, Seat
from ..model.record import Report
from ..model.referee import positions
from ..model.terms import holders
from . import finding_words, words

SHADES = 4
CLOSE_UP_MARGIN = 8

_templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


class Strip(NamedTuple):
    """The stakes of the empty board, for one holder of the token."""

    token: Seat | None
    bands: dict[str, list[int]]
    beaten: dict[Seat, list[int]]
    close_up: tuple[int, int] | None  # around the stakes at which the result changes


def strips(report: Report) -> list[Strip]:
    found: list[Strip] = []
    engine, pot = report.engine, report.rules.pot
    for token in holders(report.rules) if report.cross_check.bands else ():
        own = [band for band in report.cross_check.bands if band.token == token]
        bands = words.stakes_by_result(own, report.rules)
        beaten: dict[Seat, list[int]] = {}
        if engine:
            opening = (
                engine.opening_by_token[token]
                if engine.opening_by_token and token
                else engine.opening
            )
            beaten = {seat: opening[seat] for seat in SEATS if seat in report.plan.seats}
        low, high = max(own[0].last - CLOSE_UP_MARGIN, 0), min(own[-1].first + CLOSE_UP_MARGIN, pot)
        found.append(Strip(token, bands, beaten, (low, high) if 0 < high - low < pot / 3 else None))
    return found


def bars(runs: Iterable[tuple[int, int]]) -> str:
    """An SVG path, one unit wide for each number."""
    return "".join(f"M{first} 0H{last + 1}V1H{first}z" for first, last in runs)


def shade(count: int, most: int) -> int:
    return count and max(1, math.ceil(SHADES * math.log(count + 1) / math.log(most + 1)))


def short(count: int) -> str:
    for size, unit in ((10**9, "G"), (10**6, "M"), (10**3, "k")):
        if count >= size:
            return f"{count // size}{unit}"
    return str(count)


def render(report: Report, path: str) -> str:
    return _templates.get_template("report.html").render(
        report=report,
        path=path,
        strips=strips(report),
        methods=[(solver.name, solver.method) for solver in report.cross_check.solvers],
        words=words,
        told=finding_words,
        bars=bars,
        shade=shade,
        short=short,
        positions=partial(positions, report.rules),
    )
