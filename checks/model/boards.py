"""Boards as people type them."""

import re
from itertools import accumulate

from ...solvers.rules import SEATS, Rules, Seat
from .auction import has_line
from .errors import Refusal
from .text import count, one_line

_STRAY = re.compile(r"[^XOxo._\-/|\s]")


class CannotArise(Refusal):
    """A well-formed board to which no game leads."""

    def __init__(self, message: str, board: str = "") -> None:
        super().__init__(message)
        self.board = board


def looks_like_a_board(typed: str, rules: Rules) -> bool:
    text = _plain(typed)
    return not _STRAY.search(text) and len(re.sub(r"[/|\s]", "", text)) == rules.cells


def read_board(typed: str, rules: Rules) -> str:
    """Refuses, with the reason, anything that is not a reachable board."""
    text = _plain(typed)
    if stray := _STRAY.search(text):
        raise Refusal(
            f"the board has '{one_line(stray[0])}'. Use X, O, and . or - or _ for an empty cell."
        )
    pieces = re.findall(r"[^/|\s]+", text)
    board = re.sub("[-_]", ".", "".join(pieces).upper())
    size = f"{rules.rows}x{rules.columns}"
    if len(board) != rules.cells:
        raise Refusal(
            f"the board has {count(len(board), 'cell')}, and a {size} board has {rules.cells}"
        )

    # Spaces and bars may part cells as well as rows. Slashes and line ends part only rows.
    row_ends = set(range(0, rules.cells + 1, rules.columns))
    piece_ends = {0, *accumulate(map(len, pieces))}
    lines = (re.sub(r"[|\s]", "", line) for line in re.split(r"[/\n]", text))
    if not (row_ends <= piece_ends or piece_ends <= row_ends) or not row_ends >= set(
        accumulate(map(len, lines))
    ):
        raise Refusal(f"the rows of a {size} board have {rules.columns} cells each")

    lined: list[Seat] = [seat for seat in SEATS if has_line(rules, board, seat)]
    if len(lined) == 2:
        raise CannotArise(
            "that board cannot arise: both seats have a line, and the first ends the game", board
        )
    for seat in lined:
        earlier = (board[:at] + "." + board[at + 1 :] for at in range(rules.cells))
        if all(has_line(rules, before, seat) for before in earlier):
            raise CannotArise(
                f"that board cannot arise: whichever mark came last, {seat} already had a line, "
                "and a line ends the game",
                board,
            )
    return board


def _plain(typed: str) -> str:
    return typed.replace("\\n", "\n").replace("\u2026", "...").lstrip("\ufeff")
