"""Solver against solver."""
