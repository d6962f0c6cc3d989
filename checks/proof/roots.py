"""Where a solver's errors start. They spread upwards, so a root has no wrong board after it."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from ...solvers.rules import OTHER, SEATS, Payment, Seat
from ..model.auction import free_squares, marked
from ..model.finding import Root
from ..model.record import Pattern
from ..model.terms import Op, Position
from ..model.text import listed
from ..truth.game import SolvedGame

# How a price follows from that of the seat's cheapest board, and the other's dearest.
STEPS: dict[Payment, tuple[str, Callable[[Fraction, Fraction], Fraction]]] = {
    "richman": ("(low + high) / 2", lambda low, high: (low + high) / 2),
    "poorman": ("high / (1 + high - low)", lambda low, high: high / (1 + high - low)),
    "all-pay-richman": ("min(high, (1 + low) / 2)", lambda low, high: min(high, (1 + low) / 2)),
    "all-pay-poorman": (
        "(high + high * low - low) / (2 * high - low)",
        lambda low, high: (high + high * low - low) / (2 * high - low),
    ),
}

ROOTS = "Look first at the wrong claims that have no such wrong claim one mark later."


class WrongBoard(NamedTuple):
    """A board with a wrong claim."""

    series: object  # claims that are worked out from one another have the same
    seat: Seat
    board: int
    says_won: bool | None  # whether it gives the seat the game, if it says either way
    one_coin: bool  # whether it is a threshold that is one coin off
    says_price: Callable[[Fraction], bool] | None = None


def least_purse(game: SolvedGame, position: Position, seat: Seat, goal: int) -> int | None:
    """The fewest of the position's coins with which the seat reaches the goal, or None."""
    states = game.states.by_purse(seat, position.token, position.x_coins + position.o_coins)
    reaches = game.guarantees[seat][game.boards.numbers[position.board]][states] >= goal
    return int(reaches.argmax()) if reaches.any() else None


def root_of(game: SolvedGame, op: Op, position: Position, seat: Seat, goal: int) -> Root | None:
    """The values of the boards that decide this one's. None if the game is over."""
    if not game.boards.goes_on(position.board):
        return None

    def value(after: Position) -> Fraction | float:
        if op == "price":
            return game.price(seat, game.boards.numbers[after.board])
        least = least_purse(game, after, seat, goal)
        return float("inf") if least is None else Fraction(least)

    own, other = (
        {square: value(marked(position, mover, square)) for square in free_squares(position.board)}
        for mover in (seat, OTHER[seat])
    )
    best, worst = min(own, key=own.__getitem__), max(other, key=other.__getitem__)
    step = STEPS[game.rules.payment][0] if op == "price" else ("draw", "win")[goal - 1]
    return Root(best, str(own[best]), worst, str(other[worst]), step, str(value(position)))


def root_patterns(game: SolvedGame, wrong: list[WrongBoard]) -> list[Pattern]:
    """What all of the roots have in common, where that points at one mistake."""
    places = {(one.series, one.seat, one.board) for one in wrong}

    def is_root(one: WrongBoard) -> bool:
        name = game.boards.names[one.board]
        after = (made for mover in SEATS for _, made in game.boards.children(name, mover))
        return not any((one.series, one.seat, board) in places for board in after)

    roots = list(filter(is_root, wrong))
    if not roots:
        return []
    finished = [not game.boards.is_open[root.board] for root in roots]
    find = _at_the_end if all(finished) else _on_the_way if not any(finished) else None
    found = find(game, roots) if find else None
    # Among larger errors, a single root that is one coin off is no sign of anything.
    is_a_fluke = len(roots) == 1 and not all(one.one_coin for one in wrong)
    if not found or (found[0] == "at_a_price" and is_a_fluke):
        return []
    return [Pattern(found[0], f"{ROOTS} Each of them is on a board {found[1]}")]


def _at_the_end(game: SolvedGame, roots: list[WrongBoard]) -> tuple[str, str] | None:
    names = [game.boards.names[root.board] for root in roots]
    lines = [
        [line for line in game.boards.lines if {name[at] for at in line} in ({"X"}, {"O"})]
        for name in names
    ]
    winners = [name[made[0][0]] if made else None for name, made in zip(names, lines, strict=True)]
    wrongly_won = [
        root.says_won and root.seat != won for root, won in zip(roots, winners, strict=True)
    ]
    if not any(winners):
        drawn = "that is drawn, and called won. A draw may be counted as a win."
        return ("draw_as_win", drawn) if all(wrongly_won) else None
    if not all(winners):
        return None
    if not any(wrongly_won) and not any("." in name for name in names):
        return (
            "full_board_first",
            "that is full and has a line. Test for a line before a full board.",
        )
    if len({tuple(line) for made in lines for line in made}) == 1 and len(game.boards.lines) > 1:
        return (
            "missing_line",
            f"whose only line is {listed(lines[0][0])}. That line may be missing.",
        )
    flipped = (
        root.says_won in (None, root.seat != won) for root, won in zip(roots, winners, strict=True)
    )
    if any(wrongly_won) and all(flipped):
        return (
            "seats_swapped",
            "that one seat has won, and is given to the other. X and O may be swapped.",
        )
    return None


def _on_the_way(game: SolvedGame, roots: list[WrongBoard]) -> tuple[str, str] | None:
    if all(root.one_coin for root in roots):
        return (
            "at_a_price",
            "where it is one coin off. That may be > in place of >=, or the reverse.",
        )

    def prices_after(root: WrongBoard, mover: Seat) -> list[Fraction]:
        made = game.boards.children(game.boards.names[root.board], mover)
        return [game.price(root.seat, board) for _, board in made]

    def follows_by(payment: Payment, root: WrongBoard) -> bool:
        own, other = prices_after(root, root.seat), prices_after(root, OTHER[root.seat])
        return bool(root.says_price and root.says_price(STEPS[payment][1](min(own), max(other))))

    for payment in STEPS:
        if all(follows_by(payment, root) for root in roots):
            return (
                "other_payment",
                f"whose price is that of another payment. Try --payment {payment}.",
            )
    return None
