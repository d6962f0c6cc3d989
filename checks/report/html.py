"""The report as one page that needs nothing else. The templates escape by default."""

import math
from collections.abc import Iterable
from functools import partial
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ...solvers.rules import Seat
from ..model.record import Finding, Report, SafeBids
from ..model.referee import positions
from . import finding_words, game_words, mix_words, strength_words, words
from .layout import command_line

SHADES = 4
CLOSE_UP_MARGIN = 8
LABEL_WIDTH = 0.22  # of a track, at phone width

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
    for token, bands in groupby(report.cross_check.bands, attrgetter("token")):
        own = list(bands)
        beaten: dict[Seat, list[int]] = {}
        if engine and "play" in engine.ops:
            by_token = engine.opening_by_token
            opening = by_token[token] if by_token and token else engine.opening
            beaten = {seat: opening[seat] for seat in report.plan.seats}
        close_up = _around(own[0].last, own[-1].first, pot)
        found.append(Strip(token, words.stakes_by_result(own, report.rules), beaten, close_up))
    return found


def near_miss(finding: Finding) -> tuple[SafeBids, tuple[int, int]] | None:
    """The safe bids nearest to the engine's, and the bids to enlarge, if they are close."""
    bid = finding.bid
    if type(bid) is not int or not 0 <= bid <= finding.mine:
        return None
    own = [o for o in finding.safe if (o.square, o.spend) == (finding.square, finding.spend)]
    edges = [
        (edge, option) for option in own or finding.safe for run in option.bids for edge in run
    ]
    edge, option = min(edges, key=lambda pair: abs(pair[0] - bid))
    window = _around(min(bid, edge), max(bid, edge), finding.mine)
    return window and (option, window)


def _around(low: int, high: int, most: int) -> tuple[int, int] | None:
    low, high = max(low - CLOSE_UP_MARGIN, 0), min(high + CLOSE_UP_MARGIN, most)
    return (low, high) if 0 < high - low < most / 3 else None


def bars(runs: Iterable[tuple[int, int]]) -> str:
    """An SVG path, one unit wide for each number."""
    return "".join(f"M{first} 0H{last + 1}V1H{first}z" for first, last in runs)


def columns(weights: list[float], tallest: float) -> str:
    """An SVG path with a column for each bid."""
    heights = ((bid, weight / tallest) for bid, weight in enumerate(weights) if weight)
    return "".join(f"M{bid + 0.1:g} 1h0.8v{-height:.3f}h-0.8z" for bid, height in heights)


def edge_labels(runs: list[tuple[int, int]], low: int, high: int) -> list[tuple[float, str]]:
    """Each label's place along a track, in percent, and its text. Close runs share one."""

    def place(cluster: list[tuple[int, int]]) -> float:
        first, last = max(cluster[0][0], low), min(cluster[-1][1], high)
        return ((first + last + 1) / 2 - low) / (high - low + 1)

    clusters: list[list[tuple[int, int]]] = []
    for run in (run for run in runs if run[0] <= high and run[1] >= low):
        clusters.append([run])
        while clusters[1:] and place(clusters[-1]) - place(clusters[-2]) < LABEL_WIDTH:
            clusters[-2:] = [clusters[-2] + clusters[-1]]

    def text(cluster: list[tuple[int, int]]) -> str:
        first, last = cluster[0][0], cluster[-1][1]
        with_gaps = " in part" if len(cluster) > 1 else ""
        return str(first) if first == last else f"{first}\u2013{last}{with_gaps}"

    return [(round(100 * place(cluster), 1), text(cluster)) for cluster in clusters]


def shade(count: int, most: int) -> int:
    return count and max(1, math.ceil(SHADES * math.log(count + 1) / math.log(most + 1)))


def render(report: Report) -> str:
    return _templates.get_template("report.html").render(
        report=report,
        strips=strips(report),
        methods=[(solver.name, solver.method) for solver in report.cross_check.solvers],
        scores=strength_words.of_report(report),
        words=words,
        told=finding_words,
        game_words=game_words,
        mix_words=mix_words,
        bars=bars,
        columns=columns,
        edge_labels=edge_labels,
        near_miss=near_miss,
        shade=shade,
        command_line=command_line,
        positions=partial(positions, report.rules),
    )
