"""Recursions in whole coins, on boards kept as strings."""
