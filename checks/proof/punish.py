"""Which reply the opponent in a witness makes."""

from collections.abc import Iterator

import numpy as np

from ..ask.replies import Replies
from ..model.history import FORFEITED, Turn
from ..model.terms import Position
from ..truth.results import Results


def worst_replies(
    replies: Replies, results: Results, tie_break: Results, *, gentle: bool = False
) -> Iterator[Turn]:
    """Those that leave the engine least by `results`, the opponent's favourite first.

    It prefers a reply that leaves the engine least by `tie_break` (or if `gentle`, most), then
    one that ends the game, then one that is no tie, and then the lowest bid. One reply for each
    board comes before the rest, so that the first few are a wide choice.
    """
    runs = replies.open_to_the_opponent(results, if_equal=replies.seat)
    if not runs:
        yield FORFEITED if replies.forfeits else replies.tie(mistake=replies.is_fault, endless=True)
        return
    # An entry for each position that can follow, with the least bid that leads there.
    runs.sort(key=lambda run: run.winner != replies.seat)
    sizes = [len(run.states) for run in runs]
    run_of, steps = np.repeat(range(len(runs)), sizes), np.concatenate(list(map(np.arange, sizes)))
    boards, bids, states = np.array([(r.board, r.bids[0], r.states[0]) for r in runs])[run_of].T
    bids, states = bids + steps, states + steps

    left, later = results.at(boards, states), tie_break.at(boards, states)
    ties, goes_on = bids == replies.decision.bid, replies.game.boards.is_open[boards]
    order = np.lexsort((bids, ties, goes_on, -later if gentle else later))
    order = order[left[order] == left.min()]
    firsts = np.sort(np.unique(boards[order], return_index=True)[1])
    for entry in [*order[firsts], *np.delete(order, firsts)[::-1]]:
        yield Turn(replies.auction(runs[int(run_of[entry])], int(bids[entry])), replies.is_fault)


def reply_leading_to(replies: Replies, position: Position) -> Turn:
    """Without a tie, if that can be."""
    board, state = replies.game.locate(position, replies.seat)
    runs = replies.outright + replies.tied
    run = next(run for run in runs if run.board == board and state in run.states)
    return Turn(replies.auction(run, run.bids[run.states.index(state)]), replies.is_fault)
