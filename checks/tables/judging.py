"""Each cell of a table against the solved game, at the cell's own pot."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from ..cross.run import at_pot
from ..model.errors import Refusal, refusing
from ..model.progress import progress
from ..model.record import Finding, Question, Root
from ..model.terms import RESULTS, WIN, Position
from ..model.text import one_line
from ..proof.roots import Wrong, least_purse, root_of
from ..settings.rules import check_limits
from ..truth.game import SolvedGame
from .cells import Cell


class WrongCell(NamedTuple):
    cell: Cell
    due: Fraction | None
    evidence: Wrong


def wrong_cells(game: SolvedGame, cells: list[Cell], show_progress: bool) -> Iterator[WrongCell]:
    by_pot: dict[int, list[Cell]] = defaultdict(list)
    for cell in cells:
        by_pot[_pot(game, cell)].append(cell)
    for pot, (first, *_) in by_pot.items():
        with refusing(first.place, Refusal):
            check_limits(replace(game.rules, pot=pot))
    with progress("Solving", len(by_pot), "pots", show_progress and len(by_pot) > 1) as advance:
        for pot, own in by_pot.items():
            there = at_pot(game, pot)
            yield from filter(None, (_judge(there, cell) for cell in own))
            advance(1)


def _pot(game: SolvedGame, cell: Cell) -> int:
    """A price is the same at every pot."""
    return game.rules.pot if cell.pot is None or cell.op == "price" else cell.pot


def _start(game: SolvedGame, cell: Cell) -> Position:
    token = cell.token or ("X" if game.rules.has_token else None)
    return Position.seen_by(cell.seat, cell.board, 0, game.rules.pot, token)


def _judge(game: SolvedGame, cell: Cell) -> WrongCell | None:
    board, claimed = game.boards.numbers[cell.board], cell.claim.value
    series = (cell.column, cell.token, cell.pot)
    if cell.op == "price":
        price, says = game.price(cell.seat, board), partial(cell.says_price, cells=game.rules.cells)
        if says(price):
            return None
        ratio = None if price == 1 else price / (1 - price)
        due = price if cell.column.endswith("price") else ratio
        return WrongCell(cell, due, Wrong(series, cell.seat, board, says(Fraction(0)), False, says))
    least = least_purse(game, _start(game, cell), cell.seat, cell.goal)
    if least == claimed:
        return None
    true, said = (game.rules.pot + 1 if stake is None else stake for stake in (least, claimed))
    says_won = claimed is not None if cell.goal == WIN else None
    evidence = Wrong(series, cell.seat, board, says_won, one_coin=abs(true - said) == 1)
    return WrongCell(cell, None if least is None else Fraction(least), evidence)


def as_finding(game: SolvedGame, wrong: WrongCell) -> Finding:
    """Its state is the first stake at which the claim and the truth part."""
    cell, due, _ = wrong
    game = at_pot(game, _pot(game, cell))
    pot, kind = game.rules.pot, "wrong_price" if cell.op == "price" else "wrong_outcome"
    stakes = [int(stake) for stake in (due, cell.claim.value) if stake is not None]
    mine = min([*stakes, pot]) if cell.op == "outcome" else 0
    position = Position.seen_by(cell.seat, cell.board, mine, pot - mine, _start(game, cell).token)
    root: Root | None = root_of(game, cell.op, position, cell.seat, cell.goal)
    return Finding(
        id=cell.id,
        kind=kind,
        cause=kind,
        count=1,
        board=cell.board,
        seat=cell.seat,
        mine=mine,
        theirs=pot - mine,
        token=cell.token,
        guarantee=RESULTS[game.guarantee(position, cell.seat)],
        claimed=one_line(cell.text, 80),
        due=str(due) if due is not None else "inf" if cell.op == "price" else "",
        question=Question(cell.op, 0, "", alone=True),
        cell=(cell.place, cell.column),
        root=root,
    )
