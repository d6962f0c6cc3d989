"""Which reply the opponent in a witness makes."""

from collections.abc import Iterator

import numpy as np

from ..ask.replies import Replies
from ..model.history import Turn
from ..model.terms import Position
from ..truth.results import Array, Results


def worst_reply(replies: Replies, results: Results, then: Results) -> Turn:
    """The one that leaves the engine least by the first results, and then by the second."""
    if not replies.outright + replies.tied:
        return replies.tie(mistake=replies.is_fault, endless=True)
    options = _Options(replies, results)
    return options.turn(options.in_order(options.results(then))[0])


def holding_replies(replies: Replies, results: Results, gently: Results) -> Iterator[Turn]:
    """Those that leave the engine least by `results`. Those that leave it most by `gently` lead.

    One for each board comes before the rest, so that the first few are a wide choice.
    """
    if not replies.outright + replies.tied:
        return iter([worst_reply(replies, results, gently)])
    options = _Options(replies, results)
    order = options.in_order(-options.results(gently))
    order = order[options.left[order] == options.left[order[0]]]
    firsts = np.sort(np.unique(options.boards[order], return_index=True)[1])
    return map(options.turn, [*order[firsts], *np.delete(order, firsts)[::-1]])


def reply_leading_to(replies: Replies, position: Position) -> Turn:
    """Without a tie, if that can be."""
    board, state = replies.game.locate(position, replies.seat)
    runs = replies.outright + replies.tied
    run = next(run for run in runs if run.board == board and state in run.states)
    return Turn(replies.auction(run, run.bids[run.states.index(state)]), replies.is_fault)


class _Options:
    """An entry for each position that can follow, with the least bid that leads there."""

    def __init__(self, replies: Replies, results: Results) -> None:
        self._replies = replies
        runs = replies.open_to_the_opponent(results, if_equal=replies.seat)
        self._runs = sorted(runs, key=lambda run: run.winner != replies.seat)
        sizes = [len(run.states) for run in self._runs]
        self._run_of = np.repeat(np.arange(len(sizes)), sizes)
        steps = np.concatenate([np.arange(size) for size in sizes])
        firsts = np.array([(run.board, run.bids[0], run.states[0]) for run in self._runs])
        self.boards, bids, states = firsts[self._run_of].T
        self._bids, self._states = bids + steps, states + steps
        self.left = self.results(results)  # to the engine

    def results(self, results: Results) -> Array:
        return results.at(self.boards, self._states)

    def in_order(self, second: Array) -> Array:
        """Among equals: one that ends the game, then one that is no tie, then the lowest bid."""
        goes_on = self._replies.game.boards.is_open[self.boards]
        ties = self._bids == self._replies.decision.bid
        return np.lexsort((self._bids, ties, goes_on, second, self.left))

    def turn(self, entry: int) -> Turn:
        held = self._replies.auction(self._runs[int(self._run_of[entry])], int(self._bids[entry]))
        return Turn(held, self._replies.is_fault)
