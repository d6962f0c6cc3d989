"""A table of prices and thresholds, as someone else worked it out: read, and judged."""
