"""Every reply to one decision, and the position that each leads to."""

import numpy as np

from ...solvers.rules import OTHER, Seat
from ..model.auction import chooser, free_squares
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
        self.auctions = Auctions(game, seat, board, state, decisions)
        self.forfeits = bool(self.auctions.forfeits.item())

        parts: list[Array] = [np.zeros((5, 0), np.intp)]
        for branch in self.auctions.branches:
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

    def worst(self, results: Results, then: Results) -> tuple[Auction, Position]:
        """The reply that does most harm by the first results, and of those by the second."""
        harm, second = (table.at(self._boards, self._states) for table in (results, then))
        won_tie, lost_tie = self._ties & self._won, self._ties & ~self._won
        not_to_be_had = np.zeros_like(self._ties)
        if self._game.rules.ties_unknown and won_tie.any():  # such a tie goes the engine's way
            not_to_be_had = lost_tie if harm[won_tie].min() >= harm[lost_tie].min() else won_tie
        goes_on = self._game.boards.is_open[self._boards]
        order = np.lexsort((self._bids, self._ties, goes_on, second, harm, not_to_be_had))
        return self._take(int(order[0]))

    def leading_to(self, position: Position) -> Auction:
        """Without a tie, if that can be."""
        board, state = self._game.locate(position, self._seat)
        arrives = (self._boards == board) & (self._states == state)
        return self._take(int(np.lexsort((self._ties, ~arrives))[0]))[0]

    def _take(self, reply: int) -> tuple[Auction, Position]:
        seat, token = self._seat, self._position.token
        bids = {seat: self.decision.bid, OTHER[seat]: int(self._bids[reply])}
        winner = seat if self._won[reply] else OTHER[seat]
        spend = None
        if chooser(self._game.rules, token):
            conceded = self._ties[reply] and winner == seat
            spend = self.decision.spend if token == seat else not conceded
        auction = Auction(bids["X"], bids["O"], winner, int(self._squares[reply]), token, spend)
        after = self._game.position(seat, int(self._boards[reply]), int(self._states[reply]))
        return auction, after
