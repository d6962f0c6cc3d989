"""Every reply to one decision, and where each leads. An opponent that sees it picks from them."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from ...solvers.rules import OTHER, Seat
from ..model.auction import chooser, is_legal, legal_bids, ways
from ..model.finding import Auction
from ..model.history import FORFEITED, Turn
from ..model.terms import DRAW, FORFEIT, Decision, Position
from ..truth.game import SolvedGame
from ..truth.results import Results


class Run(Struct, gc=False):
    """Replies with the same winner, who takes the same square and so makes the same board.

    If the replies are paid, each coin more leads to the next state. If not, all lead to one.
    """

    bids: range
    winner: Seat
    square: int
    board: int
    states: range

    def least(self, results: Results) -> int:
        return min(results.on(self.board)[self.states.start : self.states.stop])


class Replies:
    def __init__(
        self, game: SolvedGame, seat: Seat, position: Position, decision: Decision
    ) -> None:
        self.game, self.position, self.decision = game, position, decision
        self.seat: Seat = seat
        self.forfeits = not is_legal(game.rules, position, seat, decision)
        bid = decision.bid
        allowed = range(0) if self.forfeits else legal_bids(game.rules, position.purses(seat)[1])
        lower = self._runs(range(allowed.start, min(bid, allowed.stop)))
        self.outright = lower + self._runs(range(max(bid + 1, allowed.start), allowed.stop))
        self.tied = self._runs(range(bid, bid + (bid in allowed)))
        self.can_be_bid_again = bid in allowed and not self.tied

    def open_to_the_opponent(self, results: Results, if_equal: Seat) -> list[Run]:
        """A tie of unknown rule goes the way that is better for the engine, by those results."""
        ties = self.tied
        if self.game.rules.ties_unknown:
            by_winner = ([t for t in ties if t.winner == w] for w in (if_equal, OTHER[if_equal]))
            ties = max(
                filter(None, by_winner),
                key=lambda runs: min(run.least(results) for run in runs),
                default=ties,
            )
        return self.outright + ties

    def secures(self, later: Results) -> int:
        """If every reply is a tie that is bid again, there is no run, and the game is a draw."""
        if self.forfeits:
            return FORFEIT
        runs = self.open_to_the_opponent(later, self.seat)
        return min((run.least(later) for run in runs), default=DRAW)

    @property
    def is_fault(self) -> bool:
        game, seat = self.game, self.seat
        return self.secures(game.with_luck[seat]) < game.guarantee(self.position, seat)

    def worst(self, by: Results, tie_break: Results, *, gentle: bool = False) -> Iterator[Turn]:
        """For a witness: the replies that leave the engine least, the opponent's choice first.

        That is a reply that leaves the engine least by `tie_break` (or if `gentle`, most), then
        one that ends the game, then one that is no tie, and then the lowest bid. One reply for
        each board comes before the rest, so that the first few are a wide choice.
        """
        runs = self.open_to_the_opponent(by, if_equal=self.seat)
        if not runs:
            yield FORFEITED if self.forfeits else self.tie(mistake=self.is_fault, endless=True)
            return
        # An entry for each position that can follow, with the least bid that leads there.
        runs.sort(key=lambda run: run.winner != self.seat)
        sizes = [len(run.states) for run in runs]
        run_of, steps = np.repeat(range(len(runs)), sizes), np.hstack(list(map(np.arange, sizes)))
        boards, bids, states = np.array([(r.board, r.bids[0], r.states[0]) for r in runs])[run_of].T
        bids, states = bids + steps, states + steps

        left, later = by.at(boards, states), tie_break.at(boards, states)
        ties, goes_on = bids == self.decision.bid, self.game.boards.is_open[boards]
        order = np.lexsort((bids, ties, goes_on, -later if gentle else later))
        order = order[left[order] == left.min()]
        firsts = np.sort(np.unique(boards[order], return_index=True)[1])
        for entry in [*order[firsts], *np.delete(order, firsts)[::-1]]:
            yield Turn(self.auction(runs[int(run_of[entry])], int(bids[entry])), self.is_fault)

    def leading_to(self, position: Position) -> Turn:
        """Without a tie, if that can be."""
        board, state = self.game.locate(position, self.seat)
        runs = self.outright + self.tied
        run = next(run for run in runs if run.board == board and state in run.states)
        return Turn(self.auction(run, run.bids[run.states.index(state)]), self.is_fault)

    def auction(self, run: Run, reply: int) -> Auction:
        made, seat, token = self.decision, self.seat, self.position.token
        x_bid, o_bid = (made.bid, reply) if seat == "X" else (reply, made.bid)
        spend = None
        if chooser(self.game.rules, token):
            conceded = reply == made.bid and run.winner == seat
            spend = made.spend if token == seat else not conceded
        return Auction(x_bid, o_bid, run.winner, run.square, token, spend)

    def tie(self, *, mistake: bool, endless: bool) -> Turn:
        """The same bid, under a rule by which a tie is bid again."""
        return Turn(Auction(self.decision.bid, self.decision.bid, None, None), mistake, endless)

    def _runs(self, bids: range) -> list[Run]:
        """The bids are all below the engine's, all above it, or equal to it."""
        game, seat, position, made = self.game, self.seat, self.position, self.decision
        runs: list[Run] = []
        for winner, paid in ways(game.rules, position, seat, made, bids[0]) if bids else ():
            first = game.states.of(paid, seat)
            are_paid = winner != seat or game.rules.both_pay
            states = range(first, first + (len(bids) if are_paid else 1))
            for square, board in game.boards.children(position.board, winner):
                if winner != seat or square == made.square:
                    runs.append(Run(bids, winner, square, board, states))
        return runs
