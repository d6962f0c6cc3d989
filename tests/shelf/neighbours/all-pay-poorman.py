"""Forgets that the bank takes a losing bid too."""

from perfect_for import player

setup, play = player(payment="poorman")
