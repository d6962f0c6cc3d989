"""What each cell of a table claims."""

import re
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from ...solvers.rules import Rules, Seat
from ..judge.definition import ROUNDINGS_FOR_A_MARK
from ..model.auction import fits_the_pot
from ..model.boards import CannotArise, read_board
from ..model.errors import Refusal, refusing
from ..model.record import LeftOut
from ..model.terms import DRAW, SEAT_NAMED, WIN, Op
from ..model.text import one_line
from ..truth.game import SolvedGame
from ..values.cross_check import WIDEST_BOUNDS
from ..values.values import Bounds
from .columns import BOARD_CLAIMS, CLAIMS, PURSES, SHARES, THRESHOLDS, VALUE, op_of, seat_of
from .numbers import INFINITY, YES_OR_NO, Number, Rounding, is_empty, read_number, slack, tidy
from .rows import Row

_THREE_ZEROS = re.compile(r"(\d{1,9})[.,]000", re.ASCII)
MOST_THOUSANDS = 16  # in the largest pot


class Cell(NamedTuple):
    place: str
    board: str
    column: str
    token: Seat | None
    pot: int | None  # the row's own
    text: str
    claim: Number | None  # None is an infinite ratio, or no stake
    rounding: Rounding | None = None  # of its column
    purses: tuple[int, int] | None = None  # X's and O's, for a value

    @property
    def id(self) -> str:
        where = [
            *map(str, self.purses or ()),
            self.token,
            None if self.pot is None else f"pot{self.pot}",
        ]
        column = self.column.removeprefix(f"{self.seat.lower()}_")
        return "-".join([self.seat, self.board.replace(".", "_"), column, *filter(None, where)])

    @property
    def seat(self) -> Seat:
        return seat_of(self.column)

    @property
    def op(self) -> Op:
        return op_of(self.column)

    @property
    def goal(self) -> int:
        return WIN if self.column == "x_wins_from" else DRAW

    def share_for(self, price: Fraction) -> Fraction | None:
        """The price as this column gives it. None is an infinite ratio."""
        if self.column.endswith("price"):
            return price
        return None if price == 1 else price / (1 - price)

    def says_value(self, bounds: Bounds) -> bool:
        """Besides its rounding, it may be as far off as bidcheck's own bounds may be wide."""
        assert self.claim is not None
        allowed = slack(self.claim, self.rounding, bounds.middle) + WIDEST_BOUNDS
        return bounds.low - allowed <= self.claim.value <= bounds.high + allowed

    def says_price(self, price: Fraction, cells: int) -> bool:
        """A decimal may also be off by what double precision can round away."""
        due = self.share_for(price)
        if self.claim is None or due is None:
            return self.claim is due
        if allowed := slack(self.claim, self.rounding, due):
            enlarged = 1 if self.column.endswith("price") else (1 - price) ** -2
            allowed += Fraction(ROUNDINGS_FOR_A_MARK * cells, 2**53) * enlarged
        return abs(self.claim.value - due) <= allowed


def read_cells(rows: list[Row], game: SolvedGame, name: str, left_out: LeftOut) -> list[Cell]:
    """Refuses what is ambiguous, and rows that conflict."""
    found: dict[str, Cell] = {}
    read = _Reader(game, rows)
    for row in rows:
        with refusing(f"{name}, {row.place}", Refusal):
            try:
                cells = read.cells(row)
            except CannotArise as error:
                left_out.setdefault("cannot_arise", []).append(f"{row.place}: {error.board}")
                continue
            for cell in cells:
                first = found.setdefault(cell.id, cell)
                if _meaning(first) != _meaning(cell):
                    raise Refusal(
                        f"it conflicts with {first.place} on {cell.column} of {cell.board}"
                    )
        empty = [f"{row.place}: {c}" for c in CLAIMS if c in row.cells and c not in row.claims]
        if empty or not cells:
            left_out.setdefault("no_claim", []).extend(empty or [row.place])
    if not found:
        boards = "row with a board that can arise" if "cannot_arise" in left_out else "row"
        claims = f"{', '.join(BOARD_CLAIMS)}, or {VALUE} beside x_coins"
        raise Refusal(f"{name} claims nothing: no {boards} has a value under {claims}")
    roundings = {
        column: Rounding.of(c.claim for c in found.values() if c.column == column and c.claim)
        for column in (*SHARES, VALUE)
    }
    return [cell._replace(rounding=roundings.get(cell.column)) for cell in found.values()]


def _meaning(cell: Cell) -> object:
    """Equal for cells that are right or wrong together, such as 1/2 and 2/4, or 267 and 267.0."""
    claim = cell.claim
    return claim and (claim.value, claim.has_decimals and claim.unit)


class _Reader:
    def __init__(self, game: SolvedGame, rows: list[Row]) -> None:
        self._game, self._claim = game, cache(self._read_claim)
        self._has_three_decimals = _has_three_decimals(rows, game.rules)

    def cells(self, row: Row) -> list[Cell]:
        # A spreadsheet needs ' before a cell that starts with -.
        rules, typed = self._game.rules, row.cells.get("board", "").removeprefix("'")
        board = typed if typed in self._game.boards.numbers else read_board(typed, rules)
        pot, columns = row.cells.get("pot", ""), row.claims
        pot = None if is_empty(pot) else self._whole("pot", pot)
        token = _token(row.cells.get("token", ""), rules, not set(columns) <= set(SHARES))
        cells = [
            Cell(row.place, board, c, token, pot, row.cells[c], self._claim(c, row.cells[c]))
            for c in columns
        ]
        return [self._with_purses(one, row) if one.column == VALUE else one for one in cells]

    def _with_purses(self, cell: Cell, row: Row) -> Cell:
        """They settle the pot. With no `o_coins`, O has the rest."""
        rules, (x_typed, o_typed) = self._game.rules, (row.cells.get(one, "") for one in PURSES)
        pot, x_coins = rules.pot if cell.pot is None else cell.pot, self._whole("x_coins", x_typed)
        o_coins = pot - x_coins if is_empty(o_typed) else self._whole("o_coins", o_typed)
        fits = fits_the_pot(replace(rules, pot=pot), x_coins, o_coins)
        if o_coins < 0 or not (fits or cell.pot is None):
            raise Refusal(f"its purses do not fit a pot of {pot}")
        return cell._replace(purses=(x_coins, o_coins), pot=None)

    def _read_claim(self, column: str, typed: str) -> Number | None:
        if column in (*SHARES, VALUE):
            return _share(column, typed)
        if column == "irregular":
            number = read_number(YES_OR_NO.get(tidy(typed), typed))
            if not number or number.value not in (0, 1):
                raise Refusal(f"irregular is '{one_line(typed, 30)}', but must be 0 or 1")
            return Number(number.value)
        if is_empty(typed) or tidy(typed) in INFINITY:
            return None
        return Number(Fraction(self._whole(column, typed)))

    def _whole(self, column: str, typed: str) -> int:
        number, shown = read_number(typed), f"{column} is '{one_line(typed, 30)}'"
        if not number or set(typed) & set("/%") or number.value % 1 or not 0 <= number.value < 1e9:
            raise Refusal(f"{shown}, but must be a whole number, with no mark between thousands")
        may_be_thousands = _THREE_ZEROS.fullmatch(typed) and 0 < number.value <= MOST_THOUSANDS
        if may_be_thousands and not self._has_three_decimals:
            raise Refusal(f"{shown}. Write {number.value} or {number.value * 1000}.")
        return int(number.value)


def _has_three_decimals(rows: list[Row], rules: Rules) -> bool:
    """Whether the other whole numbers of the table show that its 1.000 is not a thousand."""

    def before_three_zeros(*columns: str) -> set[int]:
        cells = (row.cells.get(column, "") for row in rows for column in columns)
        return {int(parts[1]) for parts in map(_THREE_ZEROS.fullmatch, cells) if parts}

    pots, stakes = before_three_zeros("pot"), before_three_zeros(*THRESHOLDS)
    has_own_pots = any("pot" in row.cells for row in rows)
    in_a_small_pot = len(stakes) > 1 and rules.pot < 1000 and not has_own_pots
    return in_a_small_pot or any(not 0 < number <= MOST_THOUSANDS for number in pots | stakes)


def _token(typed: str, rules: Rules, needed: bool) -> Seat | None:
    token, is_named = SEAT_NAMED.get(typed.upper()), not is_empty(typed)
    if is_named and not rules.has_token:
        raise Refusal("it names a token, and these rules have none")
    if rules.has_token and not token and (is_named or needed):
        raise Refusal("these rules have a tie token, so `token` must be X or O")
    return token


def _share(column: str, typed: str) -> Number | None:
    if column.endswith("ratio") and tidy(typed) in INFINITY:
        return None
    if not (number := read_number(typed)):
        raise Refusal(
            f"{column} is '{one_line(typed, 30)}', which is no fraction, decimal or percentage"
        )
    if column.endswith("price") and typed.isdigit() and number.value > 1:
        raise Refusal(
            f"{column} is {typed[:30]}, but is a share. Write coins as a fraction of the pot."
        )
    return number
