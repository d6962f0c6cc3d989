"""Forgets that it pays a losing bid."""

from perfect_for import player

setup, play = player(payment="richman")
