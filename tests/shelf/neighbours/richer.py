"""Lets O win every tie, whoever is richer."""

from perfect_for import player

setup, play = player(ties="o")
