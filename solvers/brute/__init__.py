"""The real auction, searched and played, on boards kept as arrays of digits."""
