"""Matches between engines and built-in players."""
