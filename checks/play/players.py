"""The players of a match: the built-in ones, and any engine."""

from collections import Counter
from functools import cache, lru_cache
from typing import NamedTuple, Protocol

import numpy as np

from ...solvers.brute.selfplay import decide
from ...solvers.brute.table import WIN, Array
from ...solvers.brute.tree import NO_MOVE, lines_of
from ...solvers.rules import OTHER, Seat
from ..cross.answers import Answers
from ..engines.engine import Engine
from ..judge.branches import Branches
from ..survey.questions import Questions
from ..survey.sheet import Decisions

BIDDERS = ("perfect", "half", "random", "sixteen")
SQUARE_RULES = ("table", "random")
BUILT_IN = ("perfect", "fixed", *(f"{bid}+{square}" for bid in BIDDERS for square in SQUARE_RULES))
ANSWERS_COMPARED = 32  # at least, on each board, before an engine counts as deterministic


class Choice(NamedTuple):
    """Every bid from `low` to `high` is equally likely, and so is every square."""

    low: int
    high: int
    squares: tuple[int, ...]
    spend: bool = True


class NotDeterministic(Exception):
    """An engine has more than one answer to a question, with chances that we cannot know."""


class Player(Protocol):
    name: str
    random_bids: bool
    random_squares: bool

    def choices(self, seat: Seat, board: int, states: list[int]) -> list[Choice | None]:
        """All that the player may do in each state. None is a forfeit."""
        ...

    def choice(self, seat: Seat, board: int, state: int, game: int) -> Choice | None:
        """The same for one game, in which an engine may use chance."""
        ...


class BuiltIn:
    def __init__(self, answers: Answers, name: str) -> None:
        self.name = name
        self._bidder, _, square_rule = name.partition("+")
        self.random_bids, self.random_squares = self._bidder == "random", square_rule == "random"
        self._answers, self._truth = answers, answers.truth
        self._lines: list[list[int]] = [line.tolist() for line in lines_of(answers.rules)]
        self._perfect = lru_cache(1024)(self._perfect_decisions)
        self._fixed = cache(self._fixed_square)

    def choices(self, seat: Seat, board: int, states: list[int]) -> list[Choice | None]:
        purses, name = self._truth.purses, self._truth.tree.names[board]
        mine, floor = purses.mine[states], purses.my_floor[states]
        bids, table, spends = (part[states] for part in self._perfect(seat, board))
        squares = [(square,) for square in table.tolist()]
        if self._bidder == "fixed":
            square, urgent = self._fixed(seat, name)
            bids, squares = (mine if urgent else mine // 8), [(square,)] * len(states)
        elif self._bidder != "perfect":
            bids = {"half": mine // 2, "sixteen": np.minimum(mine, 16), "random": mine}[
                self._bidder
            ]
        if self.random_squares:
            squares = [tuple(at for at, mark in enumerate(name) if mark == ".")] * len(states)
        high = np.maximum(bids, floor)
        low = floor if self.random_bids else high
        spends = spends | (self._bidder != "perfect")
        return list(map(Choice, low.tolist(), high.tolist(), squares, spends.tolist()))

    def choice(self, seat: Seat, board: int, state: int, game: int) -> Choice | None:
        return self.choices(seat, board, [state])[0]

    def _perfect_decisions(self, seat: Seat, board: int) -> tuple[Array, Array, Array]:
        """Bids, squares and spends. Where prices decide, it attacks if it can win, else defends."""
        truth, answers = self._truth, self._answers
        children = truth.tree.children[seat][board]
        if not truth.rules.priced:
            bids, moves, spends = (part[0] for part in decide(truth, seat, np.array([board])))
            return bids, (moves[:, None] == children).argmax(axis=1).astype(np.int8), spends
        attack, defence = (
            int(answers.bids[s]["integer"][board] * truth.rules.pot) for s in (seat, OTHER[seat])
        )
        dearest = np.where(
            children == NO_MOVE, -1, answers.true_prices[OTHER[seat]].ranks[children]
        )
        can_win = truth.guarantees(seat)[board] == WIN
        return (
            np.where(can_win, attack, np.minimum(defence, truth.purses.mine)),
            np.where(can_win, answers.squares[seat][board], dearest.argmax()),
            np.ones_like(can_win),
        )

    def _fixed_square(self, seat: Seat, board: str) -> tuple[int, bool]:
        """Finish a line or block one (both urgent), else take the square on most lines."""
        for mark in (seat, OTHER[seat]):
            for line in self._lines:
                missing = [cell for cell in line if board[cell] != mark]
                if len(missing) == 1 and board[missing[0]] == ".":
                    return missing[0], True
        on_lines = Counter(cell for line in self._lines for cell in line)
        return max(
            (at for at, mark in enumerate(board) if mark == "."), key=on_lines.__getitem__
        ), False


class External:
    random_bids = random_squares = False

    def __init__(self, answers: Answers, engine: Engine, seed: int) -> None:
        engine.start()
        self.name = engine.name
        self._truth, self._engine, self._questions = (
            answers.truth,
            engine,
            Questions(answers.truth, seed),
        )

    def choices(self, seat: Seat, board: int, states: list[int]) -> list[Choice | None]:
        first = self._ask(seat, board, states, 0)
        for round in range(-(-ANSWERS_COMPARED // len(states))):
            if self._ask(seat, board, states, -1 - round) != first:
                raise NotDeterministic
        return first

    def choice(self, seat: Seat, board: int, state: int, game: int) -> Choice | None:
        return self._ask(seat, board, [state], game)[0]

    def _ask(self, seat: Seat, board: int, states: list[int], round: int) -> list[Choice | None]:
        sheet = self._questions.ask_about(self._engine, "play", round, seat, board, states)
        decisions = Decisions(*(part[:, states] for part in sheet.decisions))
        ways = Branches(self._truth, seat, np.array([board]), decisions, np.array(states))
        forfeits = ways.forfeits | ways.wins_tie & (ways.move == NO_MOVE)  # a toss can win a tie
        bids, squares, spends = (part[0].tolist() for part in decisions)
        return [
            None if forfeit else Choice(bid, bid, (square,), bool(spend))
            for forfeit, bid, square, spend in zip(
                forfeits[0].tolist(), bids, squares, spends, strict=True
            )
        ]
