"""What each picture shows, as plain data. The templates only lay it out."""

import math
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, get_args

from ...solvers.rules import Rules, Seat
from ..model.auction import free_squares
from ..model.cross_check import Band
from ..model.finding import Finding, SafeBids
from ..model.record import Report
from . import words
from .subjects import subject_of

SHADES = 4
CLOSE_UP_MARGIN = 8
LONGEST_CLEAR_TRACK = 100  # numbers. On a phone, each then has two pixels or more.
Run = tuple[int, int]  # both ends included
Fate = Literal["beaten", "sound", "unknown", "hopeless"]  # of the engine at a stake
_TIE_CHOICES = {True: ", spend", False: ", concede", None: ""}


class BidRow(NamedTuple):
    """The bids for one square, and one choice for a tie."""

    label: str
    safe: list[Run]
    unsafe_bid: int | None = None  # the engine's, in the row of its own square and choice


class Bids(NamedTuple):
    rows: list[BidRow]
    low: int
    high: int


def safe_bids(options: Sequence[SafeBids], purse: int) -> Bids:
    return Bids([BidRow(_label(one.square, one.spend), one.bids) for one in options], 0, purse)


def own_square(finding: Finding) -> int | None:
    """None unless the engine named a square of the board."""
    square = finding.square
    return square if type(square) is int and 0 <= square < len(finding.board) else None


def bids_of(finding: Finding) -> Bids:
    """The engine's own row comes first, unless it gave no decision."""
    if finding.kind == "error":
        return safe_bids(finding.safe, finding.mine)
    square, bid = own_square(finding), finding.bid
    own = [one for one in finding.safe if (one.square, one.spend) == (square, finding.spend)]
    others = safe_bids([one for one in finding.safe if one not in own], finding.mine)
    is_free = square in free_squares(finding.board)
    row = BidRow(
        _label(square, finding.spend) if is_free else "no free square",
        own[0].bids if own else [],
        bid if type(bid) is int and 0 <= bid <= finding.mine else None,
    )
    return others._replace(rows=[row, *others.rows])


def near_miss(finding: Finding) -> Bids | None:
    """The engine's bid and the nearest safe ones, if those are too close to tell apart."""
    own, *others = bids_of(finding).rows
    if (bid := own.unsafe_bid) is None:
        return None
    edges = [(edge, row) for row in ([own] if own.safe else others) for edge in _ends(row.safe)]
    edge, nearest = min(edges, key=lambda pair: abs(pair[0] - bid))
    window = _around(min(bid, edge), max(bid, edge), finding.mine)
    return window and Bids([own] if nearest is own else [own, nearest], *window)


def _label(square: int | None, spend: bool | None) -> str:
    return f"square {square}{_TIE_CHOICES[spend]}"


def _ends(runs: list[Run]) -> list[int]:
    return [end for run in runs for end in run]


def _around(low: int, high: int, most: int) -> Run | None:
    low, high = max(low - CLOSE_UP_MARGIN, 0), min(high + CLOSE_UP_MARGIN, most)
    return (low, high) if most > LONGEST_CLEAR_TRACK and high - low < most / 3 else None


class Strip(NamedTuple):
    """The stakes of the empty board, for one holder of the token."""

    token: Seat | None
    pot: int
    by_result: dict[str, list[int]]  # with perfect play
    close_up: Run | None  # around the stakes at which that result changes
    engine: dict[Seat, dict[Fate, list[int]]]  # in each seat that was asked


def perfect_strips(bands: list[Band], rules: Rules) -> list[Strip]:
    return [
        Strip(
            token,
            rules.pot,
            words.stakes_by_result(own, rules),
            _around(own[0].last, own[-1].first, rules.pot),
            engine={},
        )
        for token, own in words.by_token(bands).items()
    ]


def strips_of(report: Report) -> list[Strip]:
    bands, subject = report.cross_check.bands, subject_of(report)
    strips = perfect_strips(bands, report.rules)
    if not subject:
        return strips
    otherwise: Fate = "sound" if subject.covers_every_start else "unknown"

    def with_the_engine(strip: Strip) -> Strip:
        own, beaten = words.by_token(bands)[strip.token], subject.beaten_at(strip.token)
        fates: dict[Seat, dict[Fate, list[int]]] = {
            seat: _by_fate(own, seat, set(stakes), otherwise) for seat, stakes in beaten.items()
        }
        return strip._replace(engine=fates)

    return list(map(with_the_engine, strips)) if subject.plays else []


def _by_fate(
    bands: list[Band], seat: Seat, beaten: set[int], otherwise: Fate
) -> dict[Fate, list[int]]:
    stakes: dict[Fate, list[int]] = {fate: [] for fate in get_args(Fate)}
    for band in bands:
        unless_beaten = "hopeless" if (band.x if seat == "X" else band.o) == "loss" else otherwise
        for stake in range(band.first, band.last + 1):
            stakes["beaten" if stake in beaten else unless_beaten].append(stake)
    return {fate: some for fate, some in stakes.items() if some}


def bars(runs: Iterable[Run]) -> str:
    """An SVG path, one unit wide for each number."""
    return "".join(f"M{first} 0H{last + 1}V1H{first}z" for first, last in runs)


def columns(weights: list[float], tallest: float) -> str:
    """An SVG path with a column for each bid."""
    heights = ((bid, weight / tallest) for bid, weight in enumerate(weights) if weight)
    return "".join(f"M{bid + 0.1:g} 1h0.8v{-height:.3f}h-0.8z" for bid, height in heights)


def shade(count: int, most: int) -> int:
    return count and max(1, math.ceil(SHADES * math.log(count + 1) / math.log(most + 1)))
