"""Gives the token to the loser of each auction."""

from perfect_for import player

setup, play = player(ties="last-loser")
