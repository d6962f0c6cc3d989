"""Takes it that X wins ties, where they are bid again."""

from perfect_for import player

setup, play = player(ties="x")
