"""`bidcheck match human`, through a terminal."""

import os
import subprocess
import sys

import pytest
from support import TINY, flags, flat, not_on_windows

pytestmark = not_on_windows


@pytest.fixture
def play(folder):
    def at_a_terminal(words, *typed):
        ours, theirs = os.openpty()
        command = [sys.executable, "-m", "bidcheck", "match", *words.split(), *flags(TINY)]
        with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as game:
            os.close(theirs)
            screen, lines = b"", list(typed)
            while True:
                try:
                    screen += os.read(ours, 4096)
                except OSError:  # the other end has closed
                    break
                if screen.endswith(b"): ") or screen.endswith(b"win: "):
                    os.write(ours, lines.pop(0) + b"\n" if lines else b"\x04")
        os.close(ours)
        return game.returncode, flat(screen.decode(errors="replace"))

    return at_a_terminal


def test_a_won_game_with_typing_slips(play):
    typed = [b"nine", b"9", b"\xff", b"1", b"3", b"0", b"2", b"0", b"1", b"4", b"2"]
    code, screen = play("human perfect --stakes 8", *typed)
    assert (code, screen.count("Try again"), screen.count("That was safe")) == (0, 5, 3)
    assert "You are X, with 8 coins. O has 0." in screen
    assert screen.endswith("X X X X wins.")


def test_a_slip_is_told_with_what_was_safe_and_the_end_of_input_leaves(play):
    code, screen = play("fixed human --stakes 0", b"8", b"0")
    assert "That was not safe: a reply could take away O's win. Safe: bid 0 to" in screen
    assert (code, screen.endswith("You have left the game.")) == (0, True)
