"""The solved game, for reading: one state or the whole table."""
