"""Ways to start an engine and ask it."""
