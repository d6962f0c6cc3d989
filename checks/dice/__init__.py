"""Engines that show their dice: they give a weight for each bid, and a square once they win."""
