"""Checks that the solvers say the same."""

from collections.abc import Iterator

import numpy as np

from ...solvers.brute.table import WIN, Array
from ...solvers.rules import SEATS
from ..model.terms import RESULTS
from ..truth.solutions import Solutions
from .cases import Cases, alike_boards, must_agree, no_state_is_wrong, odd_one_out


def same_boards(solutions: Solutions, boards: Array) -> Iterator[Cases]:
    """All three find the same reachable boards."""
    yield Cases(len(boards))
    if solutions.same_boards:
        return
    found = {solver: set(names) for solver, names in solutions.names.items()}
    disputed = set[str]().union(*found.values()) - set[str].intersection(*found.values())
    for board in sorted(disputed):
        said = {name: "yes" if board in found[name] else "no" for name in found}
        yield Cases(1, 1, board, "whether it arises", said, odd_one_out(said))
    for solver, names in solutions.names.items():
        if len(names) > len(found[solver]):
            yield Cases(1, 1, names[0], "the boards", {solver: "lists a board twice"}, solver)


def same_guarantees(solutions: Solutions, boards: Array) -> Iterator[Cases]:
    """Each seat's guarantee is the same in every state."""
    states = solutions.states
    columns = [table.row_of for tables in solutions.tables.values() for table in tables.values()]
    for board, size in alike_boards(boards, *columns):
        disputed = np.zeros(states.size, np.bool_)  # as X sees them
        first = Cases(0)
        for (seat, lucky), tables in solutions.tables.items():
            rows = {solver: table[board] for solver, table in tables.items()}
            differs = np.any([row != rows["brute"] for row in rows.values()], axis=0)
            disputed |= differs if seat == "X" else differs[states.as_other_sees]
            if not first.said and differs.any():
                state = int(differs.argmax())
                said = {solver: RESULTS[int(row[state])] for solver, row in rows.items()}
                about = f"{seat}'s guarantee" + (" with lucky ties" if lucky else "")
                first = Cases(0, 0, board, about, said, odd_one_out(said), (seat, state))
        yield first._replace(checked=size * states.size, failures=size * int(disputed.sum()))


def same_prices(solutions: Solutions, boards: Array) -> Iterator[Cases]:
    """Integer and exact give each seat the same richman price."""
    for seat in SEATS:
        prices = solutions.prices[seat]
        for same in alike_boards(boards, *(shares.ranks for shares in prices.values())):
            said = {solver: shares[same.board] for solver, shares in prices.items()}
            if said["integer"] != said["exact"] and solutions.rules.priced:
                said["brute"] = solutions.price_by_search(seat, same.board)
            yield must_agree(same, f"{seat}'s price", said)


def same_bids(solutions: Solutions, boards: Array) -> Iterator[Cases]:
    """Integer and exact give each seat the same richman bid."""
    for seat in SEATS:
        bids = solutions.bids[seat]
        for same in alike_boards(boards, *(shares.ranks for shares in bids.values())):
            said = {solver: shares[same.board] for solver, shares in bids.items()}
            yield must_agree(same, f"{seat}'s bid", said)


def self_play_ends_as_predicted(solutions: Solutions, boards: Array) -> Iterator[Cases]:
    """Perfect against perfect, from every state, gives each seat its guarantee."""
    brute, played = solutions.brute, solutions.self_play.results
    x, o = brute.guarantees("X"), brute.guarantees("O")
    for same in alike_boards(boards, played.row_of, x.row_of, o.row_of):
        least, most = x[same.board], WIN - o[same.board][solutions.states.as_other_sees]
        rows = {"at least": least, "at most": most, "played": played[same.board]}
        wrong = (rows["played"] < least) | (rows["played"] > most)
        yield no_state_is_wrong(same, "X's result", rows, wrong, "brute")


def order_of_bids_is_no_help(solutions: Solutions, boards: Array) -> Iterator[Cases]:
    """Whichever seat announces its bid first, the result is the same, so none needs chance."""
    brute = solutions.brute
    x, o = brute.guarantees("X"), brute.guarantees("O")
    for same in alike_boards(boards, x.row_of, o.row_of):
        x_first, o_first = x[same.board], WIN - o[same.board][solutions.states.as_other_sees]
        rows = {"X first": x_first, "O first": o_first}
        yield no_state_is_wrong(same, "X's result", rows, x_first != o_first, "brute")
