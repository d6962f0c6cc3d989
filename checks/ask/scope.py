"""Which states an audit asks about, and the blocks in which it does."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from math import ceil
from typing import NamedTuple

import numpy as np

from ...solvers.rules import Seat
from ..model.terms import holders
from ..settings.model import Settings
from ..truth.game import SolvedGame
from ..truth.results import Array
from ..truth.thresholds import near_boundary
from .reach import Reach
from .telling import Telling

# Small enough to stay in a processor's cache and to share out evenly, whatever the pot.
STATES_IN_A_BLOCK = 1 << 17
BOARDS_IN_A_BLOCK = 512


class Block(NamedTuple):
    """A few boards with the same number of marks. One process is asked all about them."""

    number: int
    marks: int
    shard: int  # all shards have about as much to ask
    boards: Array


class Scope:
    def __init__(
        self, game: SolvedGame, settings: Settings, *, plays: bool = True, shards: int = 1
    ) -> None:
        """A solver, which does not play, is asked about finished boards too."""
        self.plays = plays
        self._game, self._settings = game, settings
        self.seats = settings.seats
        self.follows_games = settings.scope == "games"
        self.names_a_stake = settings.stake is not None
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

        limit = settings.limit
        counts: dict[Seat, Array] = {seat: self._room(seat) for seat in self.seats}
        self._telling = Telling(game, counts, limit, settings.seed) if limit else None
        work: Array = np.sum([*(self._telling.counts if self._telling else counts).values()], 0)
        total, is_known = int(work.sum()), settings.scope in ("all", "boundary") and plays
        self.planned = total if is_known else None  # decisions
        everything = total == self.decisions_for_a_seat * len(self.seats)
        self.covers_whole_games = self.follows_games or (is_known and everything)

        self.blocks = [Block(n, *part) for n, part in enumerate(self._parts(work, shards))]
        self.layers = [list(layer) for _, layer in groupby(self.blocks, lambda block: block.marks)]
        self.first_layer_first = sorted(self.blocks, key=lambda block: block.marks)
        self._block_of = np.zeros(game.boards.size, np.intp)
        for block in self.blocks:
            self._block_of[block.boards] = block.number

    @property
    def decisions_for_a_seat(self) -> int:
        return int(np.count_nonzero(self._game.boards.is_open)) * self._game.states.size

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
                states = np.ones((len(block.boards), self._game.states.size), np.bool_)
            case "boundary":
                states = self._boundary(block.boards, seat)
            case "live":
                raise ValueError("live games are played, and not asked in blocks")
            case "games":
                states = self.reach[seat].on(block.boards)
        return self._telling.among(states, seat, block.boards) if self._telling else states

    def _boundary(self, boards: Array, seat: Seat) -> Array:
        sure, lucky = self._near_boundary[seat]
        return sure(boards) | lucky(boards)

    def _room(self, seat: Seat) -> Array:
        """By board, the most states that the scope can hold."""
        room = (self._game.boards.is_open | (not self.plays)) * self._game.states.size
        if self._settings.scope == "boundary":
            asked = np.flatnonzero(room)
            for boards in np.array_split(asked, ceil(len(asked) / self._boards_in_a_block)):
                room[boards] = self._boundary(boards, seat).sum(axis=1)
        return room

    @property
    def _boards_in_a_block(self) -> int:
        return min(max(STATES_IN_A_BLOCK // self._game.states.size, 1), BOARDS_IN_A_BLOCK)

    def _parts(self, work: Array, shards: int) -> Iterator[tuple[int, int, Array]]:
        """Last layer first, so that even a run that is cut short knows how its games go on."""
        marks, step = self._game.boards.marks, self._boards_in_a_block
        asked = np.flatnonzero(self._game.boards.is_open | (not self.plays))
        asked = asked[np.argsort(-marks[asked].astype(np.int64), kind="stable")]
        before = np.cumsum(work[asked]) - work[asked]
        shard = np.minimum(before * shards // work.sum(), shards - 1)
        cuts = np.flatnonzero(np.diff(shard) | np.diff(marks[asked])) + 1
        for first, boards in zip([0, *cuts], np.split(asked, cuts), strict=True):
            for start in range(0, len(boards), step):
                yield int(marks[boards[0]]), int(shard[first]), boards[start : start + step]
