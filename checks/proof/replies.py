"""Every reply to one decision, and the position that each leads to."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ...solvers.rules import OTHER, Seat
from ..judge.fast import secured
from ..model import referee
from ..model.auction import free_squares
from ..model.record import Auction
from ..model.terms import Decision, Position
from ..truth.auctions import Auctions, Decisions
from ..truth.boards import NO_BOARD
from ..truth.game import SolvedGame
from ..truth.results import Array, Results


class Replies:
    """The arrays have an entry for each position that can follow, with the least bid that leads
    there by each branch."""

    def __init__(
        self, game: SolvedGame, seat: Seat, position: Position, decision: Decision
    ) -> None:
        self._game, self._position, self.decision = game, position, decision
        self._seat: Seat = seat
        board, state = (np.array([number]) for number in game.locate(position, seat))
        spend = -1 if decision.spend is None else decision.spend
        decisions = Decisions(*np.array([[decision.bid], [decision.square], [spend]]))
        self._auctions = Auctions(game, seat, board, state, decisions)
        self.forfeits = bool(self._auctions.forfeits.item())

        parts: list[Array] = [np.zeros((5, 0), np.intp)]
        for branch in self._auctions.branches:
            winner = seat if branch.won else OTHER[seat]
            squares = np.array([decision.square] if branch.won else free_squares(position.board))
            steps = np.arange(int(branch.last[0] - branch.first[0]) + 1)[:, None]
            made = game.boards.after(winner, board, squares)
            columns = (branch.won, branch.lowest + steps, squares, made, branch.first + steps)
            parts.append(np.stack(np.broadcast_arrays(*columns)).reshape(5, -1))
        table: Array = np.concatenate(parts, axis=1)
        won, self._bids, self._squares, self._boards, self._states = table[:, table[3] != NO_BOARD]
        self._won: Array = won == 1
        self._ties: Array = self._bids == decision.bid

    def secures(self, later: Results) -> int:
        return secured(self._auctions, later).item()

    @cached_property
    def is_fault(self) -> bool:
        game, seat = self._game, self._seat
        return self.secures(game.with_luck(seat)) < game.guarantee(self._position, seat)

    def worst_first(self, results: Results, then: Results) -> Iterator[tuple[Auction, Position]]:
        """By the harm that they do by the first results, and then by the second."""
        if self._auctions.endless.item():
            return iter([self.tie()])
        return map(self._take, self._in_order(results, self._at(then)).tolist())

    def holding(self, results: Results, gently: Results) -> Iterator[tuple[Auction, Position]]:
        """Those that do most harm by the first results, and of them the mildest by the second.

        One for each board comes first, so that a few of them are a wide choice.
        """
        if self._auctions.endless.item():
            return iter([self.tie()])
        order, harm = self._in_order(results, -self._at(gently)), self._at(results)
        order = order[harm[order] == harm[order[0]]]
        firsts = np.sort(np.unique(self._boards[order], return_index=True)[1])
        return map(self._take, [*order[firsts].tolist(), *np.delete(order, firsts)[::-1].tolist()])

    def tie(self) -> tuple[Auction, Position]:
        """The same bid, where that is bid again."""
        return Auction(self.decision.bid, self.decision.bid, None, None), self._position

    def _at(self, results: Results) -> Array:
        return results.at(self._boards, self._states)

    def _in_order(self, results: Results, second: Array) -> Array:
        harm, goes_on = self._at(results), self._game.boards.is_open[self._boards]
        order = np.lexsort((self._bids, self._ties, goes_on, second, harm))
        won_tie, lost_tie = self._ties & self._won, self._ties & ~self._won
        if self._game.rules.ties_unknown and won_tie.any():  # such a tie goes the engine's way
            not_to_be_had = lost_tie if harm[won_tie].min() >= harm[lost_tie].min() else won_tie
            return order[~not_to_be_had[order]]
        return order

    def leading_to(self, position: Position) -> Auction:
        """Without a tie, if that can be."""
        board, state = self._game.locate(position, self._seat)
        arrives = (self._boards == board) & (self._states == state)
        return self._take(int(np.lexsort((self._ties, ~arrives))[0]))[0]

    def _take(self, reply: int) -> tuple[Auction, Position]:
        rules, seat, token = self._game.rules, self._seat, self._position.token
        mark = (seat if self._won[reply] else OTHER[seat]), int(self._squares[reply])
        auction = referee.recorded(rules, token, seat, self.decision, int(self._bids[reply]), mark)
        after = self._game.position(seat, int(self._boards[reply]), int(self._states[reply]))
        return auction, after
