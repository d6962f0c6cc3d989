"""What a score is, one state and one reply at a time. `exact.py` works out the same for arrays.

A game scores 1 for a win, 1/2 for a draw, and 0 for a loss or a forfeit. At each auction the
opponent is either careful or not. If careful, it sees the player's decision, and makes the reply
that leaves the player the least score. If not, every reply is equally likely.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from statistics import mean

from ...solvers.rules import OTHER, Rules, Seat
from ..model.auction import forfeits_in_play, free_squares, legal_bids, marked, result, ways
from ..model.terms import Decision, Opponent, Position, Result

POINTS: dict[Result, Fraction] = {"loss": Fraction(0), "draw": Fraction(1, 2), "win": Fraction(1)}
CHANCE_OF_CARE: dict[Opponent, Fraction] = {
    "best": Fraction(1),
    "careless": Fraction(1, 2),
    "random": Fraction(0),
}


def plain_score(
    rules: Rules, seat: Seat, decide: Callable[[Position], Decision], opponent: Opponent
) -> Callable[[Position], Fraction]:
    """The expected score from any position, for a player that makes those decisions."""
    care = CHANCE_OF_CARE[opponent]

    @cache
    def score(position: Position) -> Fraction:
        if ending := result(rules, position, seat):
            return POINTS[ending]
        decision = decide(position)
        if forfeits_in_play(rules, position, seat, decision):
            return POINTS["loss"]
        by_bid = list(replies(position, decision))
        if not by_bid:  # every reply is a tie that is bid again
            return POINTS["draw"]
        return care * min(map(min, by_bid)) + (1 - care) * mean(map(mean, by_bid))

    def replies(position: Position, decision: Decision) -> Iterator[list[Fraction]]:
        """For each bid of the opponent, the score after each square and each choice for a tie."""
        for bid in legal_bids(rules, position.purses(OTHER[seat])[0]):
            by_square = [
                [
                    score(marked(paid, winner, decision.square if winner == seat else square))
                    for winner, paid in ways(rules, position, seat, decision, bid)
                ]
                for square in free_squares(position.board)
            ]
            if not by_square[0]:
                continue  # a tie that is bid again is left out
            if rules.tosses:
                yield [mean(by_winner) for by_winner in by_square]
            else:  # if either seat may win the tie, that is the opponent's choice
                yield [after for by_winner in by_square for after in by_winner]

    return score
