"""The solved game in use: the perfect player, matches and the table."""
