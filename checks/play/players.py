"""The players of a match: the built-in ones, and any engine."""

from abc import ABC, abstractmethod
from collections import Counter
from contextlib import suppress
from functools import cache, lru_cache
from random import Random
from typing import NamedTuple

import numpy as np

from ...solvers.rules import OTHER, Seat
from ..ask.answers import Answer
from ..ask.questions import Questions, Wanted
from ..engines.engine import Engine
from ..engines.protocol import seed_for
from ..model.auction import free_squares, legal_bids
from ..model.progress import Advance, unwatched
from ..model.record import Auction
from ..model.terms import Decision, Position
from ..truth.auctions import Auctions, Decisions, lowest_bids
from ..truth.game import SolvedGame
from ..truth.results import Array
from .perfect import Perfect

BIDDERS = ("perfect", "half", "random", "sixteen")
SQUARE_RULES = ("table", "random")
BUILT_IN = ("perfect", "fixed", *(f"{bid}+{square}" for bid in BIDDERS for square in SQUARE_RULES))
ANSWERS_COMPARED = 32  # at least, on each board, before an engine counts as deterministic


class Choice(NamedTuple):
    """Every bid from `low` to `high` is equally likely, and so is every square."""

    low: int
    high: int
    squares: tuple[int, ...]  # none, if the player names its square once it has won
    spend: bool = True
    weight: float = 1  # among its other choices. For exact rates all must be the same.


Choices = tuple[Choice, ...]  # with none, the player forfeits.


class MustSample(Exception):
    """The rates cannot be exact. The message says why, as in "since an engine is random"."""


class Player(ABC):
    name: str
    random_bids = random_squares = False
    why_unmixed: str | None = None  # set once it has had to do without the random bids of best play

    @abstractmethod
    def choices(self, seat: Seat, board: int, states: list[int]) -> list[Choices]:
        """All that the player may do in each state."""

    def choice(self, seat: Seat, board: int, state: int, round: int) -> Choices:
        """The same in one game, in which an engine may use chance."""
        return self.choices(seat, board, [state])[0]

    def repeats(self, seat: Seat, board: int, state: int) -> bool:
        """Whether it is known to have the same choices after a tie that is bid again."""
        return True

    def square(self, seat: Seat, paid: Position, made: Choice, chance: Random) -> int | None:
        """Once it has won an auction of that game. None forfeits."""
        return chance.choice(made.squares)

    def begin(self, seat: Seat, start: Position, number: int) -> None:  # noqa: B027
        """A game that is played out begins."""

    def tell(self, seat: Seat, held: Auction, before: Position, after: Position) -> None:  # noqa: B027
        """One of its auctions is over."""


class Rated(Player):
    """A player whose strength can be measured."""

    advance: Advance = staticmethod(unwatched)  # an engine tells it of each decision that it makes
    stateful = False

    def end_process(self) -> None:
        """An engine forgets all that it was asked. This raises any failure that it has had."""

    @abstractmethod
    def check_it_can_be_exact(self) -> None:
        """Raises MustSample if it is known not to answer from the state alone."""

    @abstractmethod
    def decisions(self, seat: Seat, wanted: Wanted, round: int = 0) -> list[Decisions]:
        """For each board, in its states. Each round has other seeds."""

    @abstractmethod
    def decide(self, seat: Seat, position: Position, round: int, dice: Random) -> Decision:
        """In a game that is played out."""


class BuiltIn(Rated):
    def __init__(self, game: SolvedGame, name: str) -> None:
        self.name = name
        self._bidder, _, square_rule = name.partition("+")
        self.random_bids, self.random_squares = self._bidder == "random", square_rule == "random"
        self._game = game
        self._perfect = Perfect(game)
        self._least_safe = lru_cache(128)(game.least_safe_decisions)
        self._fixed = cache(self._fixed_square)
        self._in_chunk = lru_cache(1 << 14)(self._highest_in_chunk)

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

    def decisions(self, seat: Seat, wanted: Wanted, round: int = 0) -> list[Decisions]:
        return [self._highest(seat, board, states) for board, states in wanted]

    def decide(self, seat: Seat, position: Position, round: int, dice: Random) -> Decision:
        board, state = self._game.locate(position, seat)
        chunk, place = divmod(state, self._perfect.chunk_size)
        bid, square, spend = self._in_chunk(seat, board, chunk).at(place)
        if self.random_bids:
            bid = dice.choice(legal_bids(self._game.rules, bid))
        if self.random_squares:
            square = dice.choice(free_squares(position.board))
        return Decision(bid, square, spend)

    def _highest_in_chunk(self, seat: Seat, board: int, chunk: int) -> Decisions:
        return self._highest(seat, board, self._perfect.states_of(chunk))

    def _highest(self, seat: Seat, board: int, states: Array) -> Decisions:
        """Its decisions, but with the highest of random bids, and the table's square for any."""
        mine = self._game.states.mine[states]
        bids, squares, spends = self._perfect.decisions(seat, board, states)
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
        if not (self._bidder == "perfect" and self._game.rules.rebids):
            return (choice,)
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


class External(Rated):
    def __init__(self, game: SolvedGame, engine: Engine, seed: int) -> None:
        self.name, self.stateful = engine.name, engine.stateful
        self._game, self._engine, self._questions = game, engine, Questions(game, seed)
        self._repeats = cache(self._is_deterministic)

    def choices(self, seat: Seat, board: int, states: list[int]) -> list[Choices]:
        self.check_it_can_be_exact()
        first = self._ask(seat, board, states, 0)
        for round in range(-(-ANSWERS_COMPARED // len(states))):
            if self._ask(seat, board, states, -1 - round) != first:
                raise MustSample("since an engine is random")
        return first

    def check_it_can_be_exact(self) -> None:
        if self.stateful:
            raise MustSample("since an engine keeps state")

    def decisions(self, seat: Seat, wanted: Wanted, round: int = 0) -> list[Decisions]:
        batches = self._questions.ask(self._engine, seat, wanted, ["play"], round, self.advance)
        said: dict[int, list[tuple[Array, ...]]] = {board: [] for board, _ in wanted}
        for batch in sorted(batches, key=lambda batch: batch.states.item(0)):
            said[batch.board].append(batch.codes)
        return [Decisions(*map(np.concatenate, zip(*some, strict=True))) for some in said.values()]

    def decide(self, seat: Seat, position: Position, round: int, dice: Random) -> Decision:
        board, state = self._game.locate(position, seat)
        wanted = [(board, self._game.states.all[state : state + 1])]
        (batch,) = self._questions.ask(self._engine, seat, wanted, ["play"], round, self.advance)
        return Answer(batch, 0).decision

    def choice(self, seat: Seat, board: int, state: int, round: int) -> Choices:
        return self._ask(seat, board, [state], round)[0]

    def repeats(self, seat: Seat, board: int, state: int) -> bool:
        return self._repeats(seat, board, state)

    def _is_deterministic(self, seat: Seat, board: int, state: int) -> bool:
        with suppress(MustSample):
            return bool(self.choices(seat, board, [state]))
        return False

    def begin(self, seat: Seat, start: Position, number: int) -> None:
        self._engine.new_game(seat, start, seed_for(self._questions.seed, "game", number))

    def tell(self, seat: Seat, held: Auction, before: Position, after: Position) -> None:
        self._engine.on_auction(seat, held, after)

    def end_process(self) -> None:
        self._engine.finish()

    def _ask(self, seat: Seat, board: int, states: list[int], round: int) -> list[Choices]:
        rising, places = np.unique(states, return_inverse=True)
        decisions = self.decisions(seat, [(board, rising)], round)[0].take(places)
        auctions = Auctions(self._game, seat, np.array([board]), np.array(states), decisions)
        bids, squares, spends = (part.tolist() for part in decisions)
        return [
            () if forfeit else (Choice(bid, bid, (square,), bool(spend)),)
            for forfeit, bid, square, spend in zip(
                auctions.forfeits_in_play.tolist(), bids, squares, spends, strict=True
            )
        ]
