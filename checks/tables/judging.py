"""Each cell of a table against the solved game, at the cell's own pot."""

from collections import defaultdict
from fractions import Fraction
from functools import partial

from msgspec.structs import replace

from ..cross.run import at_pot
from ..model.errors import Refusal, refusing
from ..model.progress import progress
from ..model.record import Finding, Question
from ..model.terms import RESULTS, WIN, Position
from ..model.text import one_line
from ..proof.roots import Wrong, least_purse, root_of
from ..settings.rules import check_limits
from ..truth.game import SolvedGame
from .cells import Cell


def wrong_cells(game: SolvedGame, cells: list[Cell], show_progress: bool) -> dict[Cell, Wrong]:
    by_pot: dict[int, list[Cell]] = defaultdict(list)
    for cell in cells:
        by_pot[_pot(game, cell)].append(cell)
    for pot, (first, *_) in by_pot.items():
        with refusing(first.place, Refusal):
            check_limits(replace(game.rules, pot=pot))
    wrong: dict[Cell, Wrong] = {}
    with progress("Solving", len(by_pot), "pots", show_progress and len(by_pot) > 1) as advance:
        for pot, own in by_pot.items():
            there = at_pot(game, pot)
            wrong |= {cell: why for cell in own if (why := _judge(there, cell))}
            advance(1)
    return wrong


def _pot(game: SolvedGame, cell: Cell) -> int:
    """A price is the same at every pot."""
    return game.rules.pot if cell.pot is None or cell.op == "price" else cell.pot


def _position(game: SolvedGame, cell: Cell, mine: int = 0) -> Position:
    token = cell.token or ("X" if game.rules.has_token else None)
    return Position.seen_by(cell.seat, cell.board, mine, game.rules.pot - mine, token)


def _judge(game: SolvedGame, cell: Cell) -> Wrong | None:
    board, claimed = game.boards.numbers[cell.board], cell.claim.value
    series = (cell.column, cell.token, cell.pot)
    if cell.op == "price":
        price, says = game.price(cell.seat, board), partial(cell.says_price, cells=game.rules.cells)
        if says(price):
            return None
        return Wrong(series, cell.seat, board, says(Fraction(0)), False, says)
    least = least_purse(game, _position(game, cell), cell.seat, cell.goal)
    if least == claimed:
        return None
    true, said = (game.rules.pot + 1 if stake is None else stake for stake in (least, claimed))
    says_won = claimed is not None if cell.goal == WIN else None
    return Wrong(series, cell.seat, board, says_won, one_coin=abs(true - said) == 1)


def as_finding(game: SolvedGame, cell: Cell) -> Finding:
    """For a wrong cell. Its state is the first stake at which the claim and the truth part."""
    game, mine = at_pot(game, _pot(game, cell)), 0
    pot, kind = game.rules.pot, "wrong_price" if cell.op == "price" else "wrong_outcome"
    if cell.op == "price":
        due = price = game.price(cell.seat, game.boards.numbers[cell.board])
        if cell.column.endswith("ratio"):
            due = "inf" if price == 1 else price / (1 - price)
    else:
        due = least_purse(game, _position(game, cell), cell.seat, cell.goal)
        mine = min(int(stake) for stake in (due, cell.claim.value, pot) if stake is not None)
    position = _position(game, cell, mine)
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
        due="" if due is None else str(due),
        question=Question(cell.op, 0, "", alone=True),
        cell=(cell.place, cell.column),
        root=root_of(game, cell.op, position, cell.seat, cell.goal),
    )
