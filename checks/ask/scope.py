"""Which states an audit asks about, and the blocks in which it does."""

from functools import partial
from typing import NamedTuple

import numpy as np

from ...solvers.rules import Seat
from ..model.terms import holders
from ..settings.model import Settings
from ..truth.game import SolvedGame
from ..truth.results import Array
from ..truth.thresholds import near_boundary
from .reach import Reach

# Small enough to stay in a processor's cache and to share out evenly, whatever the pot.
STATES_IN_A_BLOCK = 1 << 17
BOARDS_IN_A_BLOCK = 512


class Block(NamedTuple):
    """A few boards with the same number of marks. One process is asked all about them."""

    number: int
    marks: int
    boards: Array


class Scope:
    def __init__(self, game: SolvedGame, settings: Settings, *, plays: bool = True) -> None:
        """A solver, which does not play, is asked about finished boards too."""
        layers = game.boards.layers
        if not plays:
            layers = np.split(
                np.arange(game.boards.size), np.flatnonzero(np.diff(game.boards.marks)) + 1
            )
        self.plays = plays
        self._game, self._settings = game, settings
        self.seats = settings.seats
        self.follows_games = settings.scope == "games"
        self.names_a_stake = settings.stake is not None
        step = min(max(STATES_IN_A_BLOCK // game.states.size, 1), BOARDS_IN_A_BLOCK)
        parts = [
            (marks, boards[start : start + step])
            for marks, boards in reversed(list(enumerate(layers)))
            for start in range(0, len(boards), step)
        ]
        # Last layer first, so that even a run that is cut short knows how its games go on.
        self.blocks = [Block(number, *part) for number, part in enumerate(parts)]
        self._block_of = np.zeros(game.boards.size, np.intp)
        for block in self.blocks:
            self._block_of[block.boards] = block.number

        near = partial(near_boundary, game.states)
        self._near_boundary = {
            seat: [game.guarantees(seat).per_board(near), game.with_luck(seat).per_board(near)]
            for seat in self.seats
        }
        # Under the scope `games`, each layer's answers decide which states of the next are asked.
        self.reach: dict[Seat, Reach] = {
            seat: Reach(game, seat, self.starts(seat), unknown_ties=True)
            for seat in self.seats
            if self.follows_games
        }

    @property
    def decisions_for_a_seat(self) -> int:
        return int(np.count_nonzero(self._game.boards.is_open)) * self._game.states.size

    @property
    def planned(self) -> int | None:
        """How many decisions it covers, if that is known beforehand."""
        everything = self.decisions_for_a_seat * len(self.seats)
        return everything if self._settings.scope == "all" and self.plays else None

    def place_of(self, board: int) -> tuple[Block, int]:
        """A board's block, and its row there."""
        block = self.blocks[int(self._block_of[board])]
        return block, int(np.searchsorted(block.boards, board))

    def starts(self, seat: Seat) -> Array:
        """The states of the empty board from which it speaks of whole games."""
        states = self._game.states
        everywhere = np.flatnonzero(states.mine + states.theirs == self._game.rules.pot)
        return self.real_starts(seat) if self.follows_games else everywhere

    def real_starts(self, seat: Seat) -> Array:
        """Those with the stake and the token that the user named, if any."""
        stake, states = self._settings.stake, self._game.states
        stakes = slice(None) if stake is None else slice(stake, stake + 1)
        tokens = holders(self._game.rules, self._settings.token)
        return np.concatenate([states.by_stake(seat, token)[stakes] for token in tokens])

    def wanted(self, block: Block, seat: Seat) -> Array:
        """A row for each board, true in the states to ask about."""
        match self._settings.scope:
            case "all":
                return np.ones((len(block.boards), self._game.states.size), np.bool_)
            case "boundary":
                return self.boundary(block, seat)
            case "live":
                raise ValueError("live games are played, and not asked in blocks")
            case "games":
                return self.reach[seat].on(block.boards)

    def boundary(self, block: Block, seat: Seat) -> Array:
        sure, lucky = self._near_boundary[seat]
        return sure(block.boards) | lucky(block.boards)
