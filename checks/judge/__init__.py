"""Legality, safety and claims: every answer against the truth."""
