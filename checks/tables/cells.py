"""What each cell of a table claims."""

import re
from fractions import Fraction
from typing import NamedTuple

from ...solvers.rules import Rules, Seat
from ..judge.definition import ROUNDINGS_FOR_A_MARK
from ..model.boards import read_board
from ..model.errors import Refusal, refusing
from ..model.terms import DRAW, SEAT_NAMED, WIN, Op
from ..model.text import one_line
from ..truth.game import SolvedGame
from .rows import CLAIMS, Row, op_of, seat_of

_FRACTION = re.compile(r"(-?\d{1,400}) ?(?:/ ?(0*[1-9]\d{0,400}))?", re.ASCII)
_DECIMAL = re.compile(r"(-?\d{0,400})(?:[.,](\d{0,400}))?(?:e([+-]?\d{1,3}))? ?(%?)", re.ASCII)
_WHOLE = re.compile(r"(\d{1,9})(?:[.,]0{1,2})?", re.ASCII)  # 1.000 could be a thousand


class Claim(NamedTuple):
    """A number, right to within half a unit of its last digit. None is infinity, or no stake."""

    value: Fraction | None
    slack: Fraction = Fraction(0)


class Cell(NamedTuple):
    place: str
    board: str
    column: str
    token: Seat | None
    pot: int | None  # the row's own
    text: str
    claim: Claim

    @property
    def id(self) -> str:
        where = [self.token, None if self.pot is None else f"pot{self.pot}"]
        return "-".join(
            [self.seat, self.board.replace(".", "_"), self.column[2:], *filter(None, where)]
        )

    @property
    def seat(self) -> Seat:
        return seat_of(self.column)

    @property
    def op(self) -> Op:
        return op_of(self.column)

    @property
    def goal(self) -> int:
        return WIN if self.column == "x_wins_from" else DRAW

    def says_price(self, price: Fraction, cells: int) -> bool:
        """A decimal may also be off by what double precision can round away."""
        value, slack = self.claim
        rounding = Fraction(ROUNDINGS_FOR_A_MARK * cells, 2**53) if slack else 0
        if self.column.endswith("price"):
            return value is not None and abs(value - price) <= slack + rounding
        if value is None or price == 1:
            return value is None and price == 1
        return abs(value - price / (1 - price)) <= slack + rounding / (1 - price) ** 2


def read_cells(rows: list[Row], game: SolvedGame, name: str) -> list[Cell]:
    """Refuses what is ambiguous, a board that cannot arise, and rows that conflict."""
    found: dict[str, Cell] = {}
    for row in rows:
        with refusing(f"{name}, {row.place}", Refusal):
            for cell in _cells(row, game):
                first = found.setdefault(cell.id, cell)
                if first.claim != cell.claim:
                    raise Refusal(
                        f"it conflicts with {first.place} on {cell.column} of {cell.board}"
                    )
    if not found:
        raise Refusal(f"{name} claims nothing: no row has a value under {', '.join(CLAIMS)}")
    return list(found.values())


def _cells(row: Row, game: SolvedGame) -> list[Cell]:
    # A spreadsheet needs ' before a cell that starts with -.
    rules, typed = game.rules, row.cells.get("board", "").removeprefix("'")
    board = typed if typed in game.boards.numbers else read_board(typed, rules)
    pot = _whole("pot", row.cells["pot"]) if row.cells.get("pot") else None
    columns = row.claims
    token = _token(row.cells.get("token", ""), rules, "outcome" in map(op_of, columns))
    return [
        Cell(row.place, board, c, token, pot, row.cells[c], _claim(c, row.cells[c]))
        for c in columns
    ]


def _token(typed: str, rules: Rules, needed: bool) -> Seat | None:
    token = SEAT_NAMED.get(typed.upper())
    if typed and not rules.has_token:
        raise Refusal("it names a token, and these rules have none")
    if rules.has_token and not token and (typed or needed):
        raise Refusal("these rules have a tie token, so `token` must be X or O")
    return token


def _whole(column: str, typed: str) -> int:
    if not (parts := _WHOLE.fullmatch(typed)):
        raise Refusal(
            f"{column} is '{one_line(typed, 30)}', but must be a whole number in plain digits"
        )
    return int(parts[1])


def _claim(column: str, typed: str) -> Claim:
    if column.endswith("_from"):
        return Claim(Fraction(_whole(column, typed)) if typed else None)
    text = " ".join(typed.lower().removeprefix("'").split())
    if column.endswith("ratio") and text in ("inf", "+inf", "infinity", "\u221e"):
        return Claim(None)
    if fraction := _FRACTION.fullmatch(text):
        if column.endswith("price") and not fraction[2] and int(fraction[1]) > 1:
            raise Refusal(
                f"{column} is {text[:30]}, but is a share. Write coins as a fraction of the pot."
            )
        return Claim(Fraction(int(fraction[1]), int(fraction[2] or 1)))
    parts = _DECIMAL.fullmatch(text)
    if not parts or not (parts[1].strip("-") or parts[2]):
        raise Refusal(
            f"{column} is '{one_line(typed, 30)}', which is no fraction, decimal or percentage"
        )
    unit = Fraction(10) ** (int(parts[3] or 0) - len(parts[2] or "") - 2 * len(parts[4]))
    return Claim(int(parts[1] + (parts[2] or "")) * unit, unit / 2 if unit < 1 else Fraction(0))
