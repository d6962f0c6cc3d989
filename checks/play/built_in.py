"""The built-in players: a way to bid, and a way to pick a square."""

from collections import Counter
from functools import cache
from random import Random

import numpy as np

from ...solvers.rules import OTHER, Seat
from ..ask.questions import StatesByBoard
from ..model.auction import free_squares, legal_bids
from ..model.terms import Decision, Position
from ..truth.auctions import Decisions, lowest_bids
from ..truth.game import SolvedGame
from ..truth.results import Array
from .perfect import Perfect
from .players import Choice, Choices, MustSample, ScoredPlayer

BIDDERS = ("perfect", "half", "random", "sixteen")
SQUARE_RULES = ("table", "random")
BUILT_IN = ("perfect", "fixed", *(f"{bid}+{square}" for bid in BIDDERS for square in SQUARE_RULES))


class BuiltInPlayer(ScoredPlayer):
    def __init__(self, game: SolvedGame, name: str) -> None:
        self.name = name
        self._bidder, _, square_rule = name.partition("+")
        self.random_bids, self.random_squares = self._bidder == "random", square_rule == "random"
        self._game = game
        self._perfect = Perfect(game)
        self._fixed = cache(self._fixed_square)

    def choices(self, seat: Seat, board: int, states: list[int]) -> list[Choices]:
        high, table, spends = self._highest(seat, board, np.array(states))
        low = lowest_bids(self._game.rules, self._game.states.mine[states])
        squares = [(square,) for square in table.tolist()]
        if self.random_squares:
            squares = [tuple(free_squares(self._game.boards.names[board]))] * len(states)
        low = low if self.random_bids else high
        choices = list(map(Choice, low.tolist(), high.tolist(), squares, spends.tolist()))
        return [self._varied(seat, board, *each) for each in zip(states, choices, strict=True)]

    def check_it_can_be_exact(self) -> None:
        if self.random_bids or self.random_squares:
            raise MustSample(f"since {self.name} is random")

    def decisions(self, seat: Seat, wanted: StatesByBoard, round: int = 0) -> list[Decisions]:
        return [self._highest(seat, board, states) for board, states in wanted]

    def decide(self, seat: Seat, position: Position, round: int, own_rng: Random) -> Decision:
        board, state = self._game.locate(position, seat)
        made = self._perfect.decision(seat, board, state)
        if self._bidder != "perfect":
            made = self._changed(seat, board, np.array([state]), Decisions(*np.array([made]).T)).at(
                0
            )
        bid, square, spend = made
        if self.random_bids:
            bid = own_rng.choice(legal_bids(self._game.rules, bid))
        if self.random_squares:
            square = own_rng.choice(free_squares(position.board))
        return Decision(bid, square, spend)

    def _highest(self, seat: Seat, board: int, states: Array) -> Decisions:
        """Its decisions, but with the highest of random bids, and the table's square for any."""
        return self._changed(seat, board, states, self._perfect.decisions(seat, board, states))

    def _changed(self, seat: Seat, board: int, states: Array, perfect: Decisions) -> Decisions:
        mine, (bids, squares, spends) = self._game.states.mine[states], perfect
        if self._bidder == "fixed":
            square, urgent = self._fixed(seat, self._game.boards.names[board])
            bids, squares = (mine if urgent else mine // 8), np.full_like(squares, square)
        elif self._bidder != "perfect":
            highest = {"half": mine // 2, "sixteen": np.minimum(mine, 16), "random": mine}
            bids = highest[self._bidder]
        bids = np.maximum(bids, lowest_bids(self._game.rules, mine))
        return Decisions(bids, squares, spends | (self._bidder != "perfect"))

    def _varied(self, seat: Seat, board: int, state: int, choice: Choice) -> Choices:
        """Where a win takes two bids, the perfect bidder picks between them at random."""
        second = self._bidder == "perfect" and self._perfect.second_decision(seat, board, state)
        if not second:
            return (choice,)
        squares = choice.squares if self.random_squares else (second.square,)
        return choice, Choice(second.bid, second.bid, squares)

    def _fixed_square(self, seat: Seat, board: str) -> tuple[int, bool]:
        """Finish a line or block one (both urgent), else take the square on most lines."""
        for mark in (seat, OTHER[seat]):
            for line in self._game.boards.lines:
                missing = [cell for cell in line if board[cell] != mark]
                if len(missing) == 1 and board[missing[0]] == ".":
                    return missing[0], True
        on_lines = Counter(cell for line in self._game.boards.lines for cell in line)
        return max(free_squares(board), key=on_lines.__getitem__), False
