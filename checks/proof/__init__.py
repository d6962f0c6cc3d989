"""From millions of faults to a few findings, each with a lost game."""
