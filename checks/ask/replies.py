"""Every reply to one decision, and where each leads. Live games and witnesses choose among them."""

from collections.abc import Iterator

from msgspec import Struct

from ...solvers.rules import OTHER, Seat
from ..model.auction import chooser, is_legal, legal_bids, ways
from ..model.history import Turn
from ..model.record import Auction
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
        self.outright: list[Run] = []  # lower replies, and then higher ones
        self.tied: list[Run] = []
        if not self.forfeits:
            bid, allowed = decision.bid, legal_bids(game.rules, position.purses(seat)[1])
            self.outright += self._runs(range(allowed.start, min(bid, allowed.stop)))
            self.outright += self._runs(range(max(bid + 1, allowed.start), allowed.stop))
            self.tied += self._runs(range(bid, bid + (bid in allowed)))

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
        return self.secures(game.with_luck(seat)) < game.guarantee(self.position, seat)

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

    def _runs(self, bids: range) -> Iterator[Run]:
        """The bids are all below the engine's, all above it, or equal to it."""
        game, seat, position = self.game, self.seat, self.position
        for winner, paid in (
            ways(game.rules, position, seat, self.decision, bids[0]) if bids else ()
        ):
            first = game.states.of(paid, seat)
            are_paid = winner != seat or game.rules.both_pay
            states = range(first, first + (len(bids) if are_paid else 1))
            for square, board in game.boards.children(position.board, winner):
                if winner != seat or square == self.decision.square:
                    yield Run(bids, winner, square, board, states)
