"""The players of a match: the built-in ones, and any engine."""

from abc import ABC, abstractmethod
from collections import Counter
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from ...solvers.rules import OTHER, Seat
from ..ask.answers import Answers
from ..ask.questions import Questions
from ..engines.engine import Engine
from ..engines.protocol import seed_for
from ..model.auction import free_squares
from ..model.record import Auction
from ..model.terms import Position
from ..truth.auctions import Auctions, lowest_bids
from ..truth.boards import NO_BOARD
from ..truth.game import SolvedGame
from .perfect import Perfect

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


Choices = tuple[Choice, ...]  # each as likely as any other. With none, the player forfeits.


class MustSample(Exception):
    """The rates cannot be exact. The message says why, as in "since an engine is random"."""


class Player(ABC):
    name: str
    random_bids = random_squares = False

    @abstractmethod
    def choices(self, seat: Seat, board: int, states: list[int]) -> list[Choices]:
        """All that the player may do in each state."""

    def choice(self, seat: Seat, board: int, state: int, round: int) -> Choices:
        """The same in one game, in which an engine may use chance."""
        return self.choices(seat, board, [state])[0]

    def begin(self, seat: Seat, start: Position, number: int) -> None:  # noqa: B027
        """A game that is played out begins."""

    def tell(self, seat: Seat, held: Auction, before: Position, after: Position) -> None:  # noqa: B027
        """One of its auctions is over."""


class BuiltIn(Player):
    def __init__(self, game: SolvedGame, name: str) -> None:
        self.name = name
        self._bidder, _, square_rule = name.partition("+")
        self.random_bids, self.random_squares = self._bidder == "random", square_rule == "random"
        self._game = game
        self._perfect = Perfect(game)
        self._least_safe = lru_cache(128)(game.least_safe_decisions)
        self._fixed = cache(self._fixed_square)

    def choices(self, seat: Seat, board: int, states: list[int]) -> list[Choices]:
        name, mine = self._game.boards.names[board], self._game.states.mine[states]
        floor = lowest_bids(self._game.rules, mine)
        bids, table, spends = self._perfect.decisions(seat, board, np.array(states))
        squares = [(square,) for square in table.tolist()]
        if self._bidder == "fixed":
            square, urgent = self._fixed(seat, name)
            bids, squares = (mine if urgent else mine // 8), [(square,)] * len(states)
        elif self._bidder != "perfect":
            highest = {"half": mine // 2, "sixteen": np.minimum(mine, 16), "random": mine}
            bids = highest[self._bidder]
        if self.random_squares:
            squares = [tuple(free_squares(name))] * len(states)
        high = np.maximum(bids, floor)
        low = floor if self.random_bids else high
        spends = spends | (self._bidder != "perfect")
        choices = list(map(Choice, low.tolist(), high.tolist(), squares, spends.tolist()))
        if self._bidder == "perfect" and self._game.rules.rebids:
            return [self._varied(seat, board, *each) for each in zip(states, choices, strict=True)]
        return [(choice,) for choice in choices]

    def _varied(self, seat: Seat, board: int, state: int, choice: Choice) -> Choices:
        """Where a win takes two bids, it picks between them at random."""
        second, squares, _ = self._least_safe(seat, board, second=True)
        if second[state] == self._least_safe(seat, board)[0][state]:
            return (choice,)
        bid = second.item(state)
        square = choice.squares if self.random_squares else (squares.item(state),)
        return choice, Choice(bid, bid, square)

    def _fixed_square(self, seat: Seat, board: str) -> tuple[int, bool]:
        """Finish a line or block one (both urgent), else take the square on most lines."""
        for mark in (seat, OTHER[seat]):
            for line in self._game.boards.lines:
                missing = [cell for cell in line if board[cell] != mark]
                if len(missing) == 1 and board[missing[0]] == ".":
                    return missing[0], True
        on_lines = Counter(cell for line in self._game.boards.lines for cell in line)
        return max(free_squares(board), key=on_lines.__getitem__), False


class External(Player):
    def __init__(self, game: SolvedGame, engine: Engine, seed: int) -> None:
        self.name = engine.name
        self._game, self._engine, self._questions = game, engine, Questions(game, seed)

    def choices(self, seat: Seat, board: int, states: list[int]) -> list[Choices]:
        if self._engine.stateful:
            raise MustSample("since an engine keeps state")
        first = self._ask(seat, board, states, 0)
        for round in range(-(-ANSWERS_COMPARED // len(states))):
            if self._ask(seat, board, states, -1 - round) != first:
                raise MustSample("since an engine is random")
        return first

    def choice(self, seat: Seat, board: int, state: int, round: int) -> Choices:
        return self._ask(seat, board, [state], round)[0]

    def begin(self, seat: Seat, start: Position, number: int) -> None:
        self._engine.new_game(seat, start, seed_for(self._questions.seed, "game", number))

    def tell(self, seat: Seat, held: Auction, before: Position, after: Position) -> None:
        self._engine.on_auction(held)

    def _ask(self, seat: Seat, board: int, states: list[int], round: int) -> list[Choices]:
        wanted = [(board, np.unique(states))]
        answers = Answers(self._questions.ask(self._engine, seat, wanted, ["play"], round))
        order = answers.states.argsort()
        decisions = answers.decisions.take(order[answers.states[order].searchsorted(states)])
        auctions = Auctions(self._game, seat, np.array([board]), np.array(states), decisions)
        forfeits = auctions.forfeits
        for branch in auctions.branches:  # here a toss can win a tie of unknown rule
            forfeits = forfeits | branch.open & branch.won & (auctions.move == NO_BOARD)
        bids, squares, spends = (part.tolist() for part in decisions)
        return [
            () if forfeit else (Choice(bid, bid, (square,), bool(spend)),)
            for forfeit, bid, square, spend in zip(
                forfeits.tolist(), bids, squares, spends, strict=True
            )
        ]
