"""One record of a run, and every format drawn from it."""
