"""Checks that the solvers say the same."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from ...solvers.brute.table import WIN, Array
from ...solvers.rules import SEATS, Seat
from ..report.record import RESULTS, Disagreement
from .answers import Answers
from .cases import Tally, example, groups, must_agree, no_state_is_wrong, odd_one_out


def same_boards(answers: Answers, boards: Array) -> Iterator[Tally]:
    """All three find the same reachable boards."""
    yield Tally(len(boards))
    if answers.same_boards:
        return
    found = {solver: set(names) for solver, names in answers.boards.items()}
    disputed = set[str]().union(*found.values()) - set[str].intersection(*found.values())
    for board in sorted(disputed):
        said = {name: "yes" if board in found[name] else "no" for name in found}
        yield Tally(
            1, 1, Disagreement("", board, None, said, odd_one_out(said), "whether it arises")
        )
    for solver, names in answers.boards.items():
        if len(names) > len(found[solver]):
            said = {solver: "lists a board twice"}
            yield Tally(1, 1, Disagreement("", names[0], None, said, solver, "the boards"))


def same_guarantees(answers: Answers, boards: Array) -> Iterator[Tally]:
    """Each seat's guarantee is the same in every state."""
    purses = answers.truth.purses
    columns = [table.row_of for tables in answers.tables.values() for table in tables.values()]
    for board, size in groups(boards, *columns):
        disputed = np.zeros(purses.size, np.bool_)  # as X sees them
        first = None
        for (seat, lucky), tables in answers.tables.items():
            rows = {solver: table[board] for solver, table in tables.items()}
            differs = np.any([row != rows["brute"] for row in rows.values()], axis=0)
            disputed |= differs if seat == "X" else differs[purses.as_other_sees]
            if first is None and differs.any():
                state = int(differs.argmax())
                said = {solver: RESULTS[int(row[state])] for solver, row in rows.items()}
                about = f"{seat}'s guarantee" + (" with lucky ties" if lucky else "")
                first = example(answers, board, about, said, odd_one_out(said), (seat, state))
        yield Tally(size * purses.size, size * int(disputed.sum()), first)


def same_prices(answers: Answers, boards: Array) -> Iterator[Tally]:
    """Integer and exact give each seat the same richman price."""
    for seat in SEATS:
        prices = answers.prices[seat]
        for group in groups(boards, *(shares.ranks for shares in prices.values())):
            said = {solver: shares[group.board] for solver, shares in prices.items()}
            if said["integer"] != said["exact"] and answers.rules.priced:
                said["brute"] = price_by_search(answers, seat, group.board)
            yield must_agree(answers, group, f"{seat}'s price", said)


def price_by_search(answers: Answers, seat: Seat, board: int) -> Fraction:
    """The brute solver has no prices, but where they are whole its table shows them."""
    pot = answers.rules.pot
    too_few = int(np.count_nonzero(answers.truth.guarantees(seat)[board] < WIN))
    wins_ties = answers.rules.ties == seat.lower()
    return Fraction(min(max(too_few - (not wins_ties), 0), pot), pot)


def same_bids(answers: Answers, boards: Array) -> Iterator[Tally]:
    """Integer and exact give each seat the same richman bid."""
    for seat in SEATS:
        bids = answers.bids[seat]
        for group in groups(boards, *(shares.ranks for shares in bids.values())):
            said = {solver: shares[group.board] for solver, shares in bids.items()}
            yield must_agree(answers, group, f"{seat}'s bid", said)


def self_play_ends_as_predicted(answers: Answers, boards: Array) -> Iterator[Tally]:
    """Perfect against perfect, from every state, gives each seat its guarantee."""
    truth, played = answers.truth, answers.self_play.results
    x, o = truth.guarantees("X"), truth.guarantees("O")
    for group in groups(boards, played.row_of, x.row_of, o.row_of):
        least, most = x[group.board], WIN - o[group.board][truth.purses.as_other_sees]
        rows = {"at least": least, "at most": most, "played": played[group.board]}
        wrong = (rows["played"] < least) | (rows["played"] > most)
        yield no_state_is_wrong(answers, group, "X's result", rows, wrong, "brute")


def order_of_bids_is_no_help(answers: Answers, boards: Array) -> Iterator[Tally]:
    """Whichever seat announces its bid first, the result is the same, so none needs chance."""
    truth = answers.truth
    x, o = truth.guarantees("X"), truth.guarantees("O")
    for group in groups(boards, x.row_of, o.row_of):
        x_first, o_first = x[group.board], WIN - o[group.board][truth.purses.as_other_sees]
        rows = {"X first": x_first, "O first": o_first}
        yield no_state_is_wrong(answers, group, "X's result", rows, x_first != o_first, "brute")
