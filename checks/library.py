"""bidcheck in a notebook: the solved game to ask questions of, and each command as one call.

An engine is named as for the command, or is a function `play`, or an object or module with an
engine's names. None of these calls reads a settings file, prints a summary or writes unasked.
"""

import operator
import os
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from ..solvers.rules import OTHER, SEATS, Rules, Seat
from .cross.run import at_pot, bands_of, solve_and_check
from .engines.in_process import callers_random_numbers, engine_of, label_of
from .gate.audit import run_audit
from .gate.compare import run_comparison
from .gate.match import run_match
from .judge.fast import safe_bids
from .model.auction import chooser, fits_the_pot
from .model.boards import read_board
from .model.comparison import Comparison
from .model.drawing import as_html
from .model.errors import Refusal
from .model.finding import Finding
from .model.match import Match
from .model.record import Report
from .model.terms import RESULTS, Position, Result
from .model.view import GameView, StateView
from .play.best_mixes import BestMixes
from .play.perfect import Perfect
from .report import notebook as notebook  # it teaches the records to draw themselves
from .settings.caller import Caller
from .settings.model import check_state, refuse_if
from .settings.options import RULE_OPTIONS
from .settings.parsing import check_names, parse
from .settings.rules import as_options
from .truth.game import SolvedGame
from .values.limits import NO_TIE_RULE
from .values.values import Values

__all__ = ["Comparison", "Finding", "Game", "Match", "Report", "audit", "compare", "match", "solve"]


class Game:
    """The solved game. A board may be typed in any way that `bidcheck explain` takes.

    `mine` and `theirs` are the purses of the seat and of the other. `token` is true if the seat
    holds the tie token.
    """

    def __init__(self, solved: SolvedGame) -> None:
        self._solved = solved
        self._perfect = Perfect(solved)
        self.rules: Rules = solved.rules
        self.boards: tuple[str, ...] = tuple(solved.boards.names)

    def __repr__(self) -> str:
        return repr(self._view)

    def _repr_html_(self) -> str | None:
        return as_html(self._view)

    def __reduce__(self) -> tuple[Callable[[], "Game"], tuple[()]]:
        """A pickle holds only the rules. The game is solved again when it is loaded."""
        return partial(solve, **as_options(self.rules)), ()

    def at_pot(self, pot: int) -> "Game":
        """The same rules with another pot. Far quicker than `solve`, and cross-checked too."""
        settings = check_state(parse(as_options(self.rules) | {"pot": pot}))
        return Game(at_pot(self._solved, settings.rules.pot))

    def price(self, board: str, seat: str) -> Fraction:
        """The share of all coins that forces the seat's line, if bids could be any real number."""
        return self._solved.price(_seat(seat), self._solved.boards.numbers[self._board(board)])

    def guarantee(
        self, board: str, seat: str, mine: int, theirs: int, token: bool = False
    ) -> Result:
        """The best result that the seat can force."""
        return RESULTS[self._solved.guarantee(*self._state(board, seat, mine, theirs, token))]

    def safe(
        self, board: str, seat: str, mine: int, theirs: int, token: bool = False
    ) -> list[tuple[int, int]]:
        """Every (bid, square) that keeps the guarantee, by some choice for a tie if it has one."""
        return sorted(
            {
                (bid, option.square)
                for option in self.show(board, seat, mine, theirs, token).safe
                for low, high in option.bids
                for bid in range(low, high + 1)
            }
        )

    def show(self, board: str, seat: str, mine: int, theirs: int, token: bool = False) -> StateView:
        """The board, the seat's guarantee and its safe bids, to print or to draw in a notebook."""
        position, own = self._state(board, seat, mine, theirs, token)
        safe = (
            safe_bids(self._solved, position, own)
            if self._solved.boards.goes_on(position.board)
            else []
        )
        return StateView(
            self.rules, position, own, RESULTS[self._solved.guarantee(position, own)], safe
        )

    def play(
        self, board: str, seat: str, mine: int, theirs: int, token: bool = False
    ) -> tuple[int, int] | tuple[int, int, bool]:
        """The perfect player's bid and square, and whether to win a tie if it may choose."""
        position, own = self._open_state(board, seat, mine, theirs, token)
        bid, square, spend = self._perfect.decision(own, *self._solved.locate(position, own))
        may_choose = chooser(self.rules, position.token) == own
        return (bid, square, bool(spend)) if may_choose else (bid, square)

    def value(
        self, board: str, seat: str, mine: int, theirs: int, token: bool = False
    ) -> tuple[Fraction, Fraction]:
        """Proved bounds on the score that the seat can expect, if both mix their bids at best."""
        low, high = self._values.bounds(*self._state(board, seat, mine, theirs, token))
        return low, high

    def mix(
        self, board: str, seat: str, mine: int, theirs: int, token: bool = False
    ) -> list[float]:
        """A best weight for each bid from 0 to `mine`. They add up to exactly 1."""
        return self._best_mixes.weights(*self._open_state(board, seat, mine, theirs, token))

    def place(self, board: str, seat: str, mine: int, theirs: int, token: bool = False) -> int:
        """The best square for a seat that has won the auction, with the state as it is after it."""
        return self._values.square(*self._open_state(board, seat, mine, theirs, token))

    @cached_property
    def _view(self) -> GameView:
        return GameView(self.rules, len(self.boards), bands_of(self._solved.solutions()))

    @cached_property
    def _values(self) -> Values:
        if self.rules.ties_unknown:
            raise Refusal(NO_TIE_RULE)
        return Values(self._solved, shows_progress=True)

    @cached_property
    def _best_mixes(self) -> BestMixes:
        return BestMixes(self._values)

    def _board(self, typed: object) -> str:
        if not isinstance(typed, str):
            raise Refusal(f"a board is a string such as 'X...O....', not {typed!r}")
        return typed if typed in self._solved.boards.numbers else read_board(typed, self.rules)

    def _open_state(
        self, board: str, seat: str, mine: int, theirs: int, token: bool
    ) -> tuple[Position, Seat]:
        position, own = self._state(board, seat, mine, theirs, token)
        if not self._solved.boards.goes_on(position.board):
            raise Refusal(f"the game is over on {position.board}")
        return position, own

    def _state(
        self, board: str, seat: str, mine: int, theirs: int, token: bool
    ) -> tuple[Position, Seat]:
        own, purses = _seat(seat), (_purse(mine), _purse(theirs))
        if not fits_the_pot(self.rules, *purses):
            raise Refusal(f"purses of {mine} and {theirs} do not fit a pot of {self.rules.pot}")
        if token not in (False, True):
            raise Refusal(f"token is True if the seat holds it and else False, not {token!r}")
        if token and not self.rules.has_token:
            raise Refusal("these rules have no tie token")
        holder = (own if token else OTHER[own]) if self.rules.has_token else None
        return Position.seen_by(own, self._board(board), *purses, holder), own


def _seat(typed: object) -> Seat:
    for seat in SEATS:
        if typed in (seat, seat.lower()):
            return seat
    raise Refusal(f"a seat is 'X' or 'O', not {typed!r}")


def _purse(coins: Any) -> int:
    if isinstance(coins, bool) or not hasattr(coins, "__index__"):
        raise Refusal(f"a purse is a whole number of coins, not {coins!r}")
    return operator.index(coins)


def solve(**rules: Any) -> Game:
    """Solve the game three ways and cross-check it. The keywords are the rule options."""
    check_names("solve", rules, RULE_OPTIONS)
    return Game(solve_and_check(check_state(parse(rules)).rules))


def audit(engine: object = None, **settings: Any) -> Report:
    """Judge an engine. The keywords are the options of `bidcheck audit`."""
    caller = Caller(Path.cwd(), keeps_report=False, raises_interrupts=True)
    named: dict[str, object] = {"engine": engine}
    if engine is None or isinstance(engine, str | os.PathLike):
        return run_audit(settings | named, caller)
    own = {"engine": label_of(engine), "jobs": 1}
    elsewhere = any(settings.get(name) for name in ("cmd", "folder", "python"))
    refuse_if(
        (
            elsewhere or settings.get("jobs") not in (None, 1),
            f"{own['engine']} runs in this process, so it takes no cmd, folder, python or jobs",
        )
    )
    with callers_random_numbers():
        return run_audit(settings | own, caller._replace(code=engine_of(engine)))


def compare(old: object, new: object, **options: Any) -> Comparison:
    """Whether `new` is weaker than `old`. The keywords are the options of `bidcheck compare`."""
    with callers_random_numbers():
        return run_comparison(old, new, options, Caller(Path.cwd()))


def match(first: object, second: object, **options: Any) -> Match:
    """How often `first` wins, draws and loses. The keywords are the options of `bidcheck match`."""
    with callers_random_numbers():
        return run_match(first, second, options, Caller(Path.cwd()))
