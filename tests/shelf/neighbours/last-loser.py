"""Hands the token over only after a tie."""

from perfect_for import player

setup, play = player(ties="alternate")
