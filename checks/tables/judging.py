"""Each cell of a table against the solved game, at the cell's own pot."""

from collections import defaultdict
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ..cross.run import at_pot
from ..model.auction import fits_the_pot
from ..model.errors import Refusal, refusing
from ..model.finding import Finding, Question
from ..model.progress import progress
from ..model.record import Pattern
from ..model.terms import RESULTS, WIN, Kind, Op, Position
from ..model.text import count, one_line
from ..proof.roots import WrongBoard, least_purse, root_of, root_patterns
from ..settings.rules import check_limits
from ..truth.game import SolvedGame
from ..values.values import Values
from .cells import Cell
from .columns import THRESHOLDS

_WRONG: dict[Op, Kind] = {
    "price": "wrong_price",
    "outcome": "wrong_outcome",
    "value": "wrong_value",
}


class WrongClaim(NamedTuple):
    due: str  # what the cell should hold
    for_roots: WrongBoard | None  # None for a value or `irregular`, which have no root


def wrong_cells(game: SolvedGame, cells: list[Cell], show_progress: bool) -> dict[Cell, WrongClaim]:
    by_pot: dict[int, list[Cell]] = defaultdict(list)
    for cell in cells:
        by_pot[_pot(game, cell)].append(cell)
    for pot, (first, *_) in by_pot.items():
        with refusing(first.place, Refusal):
            check_limits(replace(game.rules, pot=pot))
    wrong: dict[Cell, WrongClaim] = {}
    with progress(
        "SolverProcesses", len(by_pot), "pots", show_progress and len(by_pot) > 1
    ) as advance:
        for pot, own in by_pot.items():
            there = at_pot(game, pot)
            others = (cell for cell in own if cell.op != "value")
            wrong |= {cell: claim for cell in others if (claim := _judge(there, cell))}
            wrong |= _wrong_values(
                Values(there, show_progress), [c for c in own if c.op == "value"]
            )
            advance(1)
    return wrong


def patterns(game: SolvedGame, wrong: dict[Cell, WrongClaim]) -> list[Pattern]:
    found = root_patterns(game, [one.for_roots for one in wrong.values() if one.for_roots])
    rounded = (
        cell._replace(rounding=None) for cell in wrong if cell.rounding and cell.op == "price"
    )
    if too_short := sum(not _judge(game, cell) for cell in rounded):
        text = (
            f"{count(too_short, 'wrong price')} would be right if rounded to the digits shown. But "
            "others in the column have more digits, so a short one is read as if zeros followed."
        )
        found.append(Pattern("too_few_digits", text))
    return found


def _pot(game: SolvedGame, cell: Cell) -> int:
    """A price is the same at every pot. If the bank is paid, so is the value of two purses."""
    if cell.purses:
        return game.rules.pot if fits_the_pot(game.rules, *cell.purses) else sum(cell.purses)
    return game.rules.pot if cell.pot is None or cell.op == "price" else cell.pot


def _position(game: SolvedGame, cell: Cell, mine: int = 0) -> Position:
    token = cell.token or ("X" if game.rules.has_token else None)
    purses = cell.purses or (mine, game.rules.pot - mine)
    return Position.seen_by(cell.seat, cell.board, *purses, token)


def _wrong_values(values: Values, cells: list[Cell]) -> dict[Cell, WrongClaim]:
    by_board: dict[str, list[Cell]] = defaultdict(list)
    for cell in sorted(cells, key=lambda cell: -cell.board.count(".")):
        by_board[cell.board].append(cell)
        if why := values.why_not([_position(values.game, cell)]):
            raise Refusal(f"{cell.place}: {why}")
    wrong: dict[Cell, WrongClaim] = {}
    for own in by_board.values():  # the emptiest board's solve may do for the others
        values.solve_for(positions := [_position(values.game, cell) for cell in own])
        for cell, position in zip(own, positions, strict=True):
            if not cell.says_value(bounds := values.bounds(position, "X")):
                wrong[cell] = WrongClaim(f"{float(round(bounds.middle, 7)):.7g}", None)
    return wrong


def _judge(game: SolvedGame, cell: Cell) -> WrongClaim | None:
    board, claimed = game.boards.numbers[cell.board], cell.claim and cell.claim.value
    series = (cell.column, cell.token, cell.pot)
    if cell.op == "price":
        price, says = game.price(cell.seat, board), partial(cell.says_price, cells=game.rules.cells)
        if says(price):
            return None
        due = "inf" if (share := cell.share_for(price)) is None else str(share)
        return WrongClaim(due, WrongBoard(series, cell.seat, board, says(Fraction(0)), False, says))
    if cell.column == "irregular":
        states = game.states.by_purse(cell.seat, cell.token, game.rules.pot)
        irregular = int((np.diff(game.guarantees[cell.seat][board][states]) < 0).any())
        return None if claimed == irregular else WrongClaim(str(irregular), None)
    least = least_purse(game, _position(game, cell), cell.seat, cell.goal)
    if least == claimed:
        return None
    true, said = (game.rules.pot + 1 if stake is None else stake for stake in (least, claimed))
    says_won = claimed is not None if cell.goal == WIN else None
    wrong = WrongBoard(series, cell.seat, board, says_won, one_coin=abs(true - said) == 1)
    return WrongClaim("" if least is None else str(least), wrong)


def as_finding(game: SolvedGame, cell: Cell, claim: WrongClaim) -> Finding:
    """For a threshold, its state is the first stake at which the claim and the truth part."""
    game, mine = at_pot(game, _pot(game, cell)), 0
    pot, kind = game.rules.pot, _WRONG[cell.op]
    if cell.column in THRESHOLDS:
        mine = min(int(claim.due or pot), int(cell.claim.value if cell.claim else pot), pot)
    position = _position(game, cell, mine)
    return Finding(
        id=cell.id,
        kind=kind,
        cause=kind,
        count=1,
        board=cell.board,
        seat=cell.seat,
        mine=position.purses(cell.seat)[0],
        theirs=position.purses(cell.seat)[1],
        token=cell.token,
        guarantee=RESULTS[game.guarantee(position, cell.seat)],
        claimed=one_line(cell.text, 80),
        due=claim.due,
        question=Question(cell.op, 0, "", alone=True),
        rules=game.rules,
        cell=(cell.place, cell.column),
        root=root_of(game, cell.op, position, cell.seat, cell.goal) if claim.for_roots else None,
    )
