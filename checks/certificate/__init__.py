"""A certificate of the solved game, and the checker that goes with it."""
