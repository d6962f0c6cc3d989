"""The second baseline: every call of an audit to the example engine, with nothing judged."""

import sys
from itertools import product
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "examples"))
from engine import LINES, POT, play


def main() -> None:
    calls = 0
    for board in map("".join, product("XO.", repeat=9)):
        if "." in board and not any("." != board[a] == board[b] == board[c] for a, b, c in LINES):
            for seat in "XO":
                for mine in range(POT + 1):
                    play(board, seat, mine, POT - mine)
                calls += POT + 1
    print(calls)


if __name__ == "__main__":
    main()
