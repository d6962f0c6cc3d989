"""The solved game in use: the perfect player, matches, one state explained, and the table."""
