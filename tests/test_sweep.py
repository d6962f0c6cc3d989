"""The whole claim: on every reachable board at each of the 513 stakes, three solvers and a played
game give X the same result. Each array here has a row for each board, a column for each stake."""

from random import Random

import numpy as np
import pytest

from bidcheck.checks.model import auction, referee
from bidcheck.checks.model.finding import Auction
from bidcheck.checks.model.terms import RESULTS, WIN, Position

BOARDS = np.arange(18_753)
STAKES = np.arange(513)


@pytest.mark.parametrize(
    "stakes", np.array_split(STAKES, 9), ids=lambda part: f"stakes-{part[0]}-to-{part[-1]}"
)
def test_integer_equals_exact_equals_brute_equals_self_play(solutions, stakes):
    by_solver = solutions().tables["X", False] | {"self-play": solutions().self_play.results}
    integer, exact, brute, self_play = (
        by_solver[name][BOARDS][:, stakes] for name in ("integer", "exact", "brute", "self-play")
    )
    assert solutions().same_boards and solutions().boards.size == len(BOARDS)
    assert (integer == exact).all()
    assert (exact == brute).all()
    assert (brute == self_play).all()


@pytest.mark.parametrize(
    ("seat", "forces_its_line", "misjudged"),
    [
        pytest.param("X", lambda purse, price: purse > price, 0, id="X: > is right"),
        pytest.param("X", lambda purse, price: purse >= price, 11_093, id="X: >= is wrong"),
        pytest.param(
            "O",
            lambda purse, price: (purse >= price) & (price < 512),
            0,
            id="O: >= below the pot is right",
        ),
        pytest.param("O", lambda purse, price: purse > price, 10_357, id="O: > is wrong"),
        pytest.param("O", lambda purse, price: purse >= price, 736, id="O: >= alone is wrong"),
    ],
)
def test_the_boundary(solved, seat, forces_its_line, misjudged):
    game = solved()
    boards = np.flatnonzero(game.boards.is_open)
    prices = np.array([[int(512 * game.price(seat, board))] for board in boards])
    wins = game.guarantees[seat][boards] == WIN  # by the seat's own purse
    assert np.count_nonzero(forces_its_line(STAKES, prices) != wins) == misjudged


@pytest.mark.parametrize("stake", [246, 247, 266, 267, *Random(0).sample(range(513), 20)])
def test_a_whole_game_of_self_play_under_the_referee(solutions, solved, stake):
    game, names = solved(), solved().boards.names

    def decision(seat, position):
        board, state = game.locate(position, seat)
        bids, squares, _ = game.least_safe_decisions(seat, board)
        return bids.item(state), squares.item(state)

    for board in (0, *Random(stake).sample(range(len(BOARDS)), 5)):
        position = Position(names[board], stake, 512 - stake, None)
        while (result := auction.result(game.rules, position, "X")) is None:
            (x_bid, x_square), (o_bid, o_square) = decision("X", position), decision("O", position)
            winner, square = ("X", x_square) if x_bid > o_bid else ("O", o_square)
            position = referee.play(game.rules, position, Auction(x_bid, o_bid, winner, square))
        assert result == RESULTS[solutions().self_play.results[board][stake]]
