"""The reachable boards, layer by layer. A board is one integer: X's cells, then O's above them."""

from itertools import combinations
from typing import NamedTuple

from msgspec import UNSET

from ..rules import Rules, Seat


class Layer(NamedTuple):
    """The boards with one number of marks, open ones first. Moves are places in the next layer."""

    boards: list[int]
    moves: dict[Seat, list[list[int]]]
    has_line: dict[Seat, list[bool]]  # for the finished boards


def line_masks(rules: Rules) -> list[int]:
    if rules.lines is not UNSET:
        return [sum(1 << cell for cell in line) for line in rules.lines]
    points = [divmod(cell, rules.columns) for cell in range(rules.cells)]

    def step(start: int, end: int) -> tuple[int, int]:
        return points[end][0] - points[start][0], points[end][1] - points[start][1]

    # Three in a row: two equal steps, each to a neighbouring cell.
    return [
        1 << a | 1 << b | 1 << c
        for a, b, c in combinations(range(rules.cells), 3)
        if step(a, b) == step(b, c) and max(map(abs, step(a, b))) == 1
    ]


def layers(rules: Rules) -> list[Layer]:
    cells, full = rules.cells, (1 << rules.cells) - 1
    lines = line_masks(rules)
    lined = [any(held & line == line for line in lines) for held in range(full + 1)]
    gaps = [[1 << c for c in range(cells) if not taken >> c & 1] for taken in range(full + 1)]

    def free(board: int) -> list[int]:
        x, o = board & full, board >> cells
        return [] if lined[x] or lined[o] else gaps[x | o]

    found: list[Layer] = []
    boards = [0]
    while boards:
        playable = [(board, squares) for board in boards if (squares := free(board))]
        by_x = [[board | square for square in squares] for board, squares in playable]
        by_o = [[board | square << cells for square in squares] for board, squares in playable]
        following = sorted(set[int]().union(*by_x, *by_o), key=lambda board: not free(board))
        place = {board: at for at, board in enumerate(following)}.__getitem__
        finished = boards[len(playable) :]
        moves: dict[Seat, list[list[int]]] = {
            "X": [list(map(place, after)) for after in by_x],
            "O": [list(map(place, after)) for after in by_o],
        }
        has_line: dict[Seat, list[bool]] = {
            "X": [lined[board & full] for board in finished],
            "O": [lined[board >> cells] for board in finished],
        }
        found.append(Layer(boards, moves, has_line))
        boards = following
    return found


def spell(boards: list[int], cells: int) -> list[str]:
    # Read in decimal, a mask's binary digits add up cell by cell without a carry.
    digits = [int(f"{held:0{cells}b}"[::-1]) for held in range(1 << cells)]
    marks, full = str.maketrans("012", ".XO"), (1 << cells) - 1
    return [
        str(digits[board & full] + 2 * digits[board >> cells]).zfill(cells).translate(marks)
        for board in boards
    ]
