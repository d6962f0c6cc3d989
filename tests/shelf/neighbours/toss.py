"""Takes it that O wins ties, where a coin is tossed."""

from perfect_for import player

setup, play = player(ties="o")
